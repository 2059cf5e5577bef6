#include "server/scripting/transaction.h"

#include <algorithm>

#include "server/lua/functions.h"
#include "server/lua/values.h"
#include "shared/base/format.h"

namespace statecraft {

namespace {

lua_Integer KeyOfTable(EntityRef entity, const Parameter& parameter) {
  return lua_Integer{entity.id} << 16 | parameter.content;
}

}  // namespace

void Transaction::Remember(Entity& entity) {
  if (is_remembered_.size() <= entity.slot) is_remembered_.resize(entity.slot + 1);
  if (is_remembered_[entity.slot]) return;
  if (remembered_ == before_.size()) before_.emplace_back();
  Before& it = before_[remembered_];
  it.entity = entity.ref();
  it.values = entity.values;
  it.contents = entity.contents;
  it.hp = entity.hp;
  it.score = entity.score;
  is_remembered_[entity.slot] = true;
  ++remembered_;
}

void Transaction::RollBack() {
  for (const Before& it : std::span(before_).first(remembered_)) {
    Entity& entity = world_.At(it.entity.slot);
    // In place, as a tree that is running refers to them.
    std::ranges::copy(it.values, entity.values.begin());
    entity.contents = it.contents;
    entity.hp = it.hp;
    entity.score = it.score;
  }
  world_.random() = random_;
  Commit();
}

void Transaction::Commit() {
  for (Before& it : std::span(before_).first(std::exchange(remembered_, 0))) {
    is_remembered_[it.entity.slot] = false;
    it.contents.clear();
  }
  open_.clear();
}

void Transaction::PushOpenTables(lua_State* lua) const {
  if (!open_.empty()) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, this);
    return;
  }
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, this);
}

void Transaction::PushTable(lua_State* lua, const Entity& entity, const Parameter& parameter) {
  PushOpenTables(lua);
  if (lua_rawgeti(lua, -1, KeyOfTable(entity.ref(), parameter)) != LUA_TNIL) return;
  PushValue(lua, entity.Read(parameter));
  lua_pushvalue(lua, -1);
  ReplaceTable(lua, entity, parameter);
}

void Transaction::ReplaceTable(lua_State* lua, const Entity& entity, const Parameter& parameter) {
  PushOpenTables(lua);
  const bool is_new = lua_rawgeti(lua, -1, KeyOfTable(entity.ref(), parameter)) == LUA_TNIL;
  lua_pushvalue(lua, -3);
  lua_rawseti(lua, -3, KeyOfTable(entity.ref(), parameter));
  lua_pop(lua, 3);
  if (is_new) open_.push_back({entity.ref(), &parameter, entity.values[parameter.slot]});
}

void Transaction::DropReplacedTables(lua_State* lua) {
  Sandbox::Of(lua).Charge(std::ssize(open_) / 4);
  std::erase_if(open_, [&](const OpenTable& it) {
    if (world_.At(it.entity.slot).values[it.parameter->slot] == it.given) return false;
    PushOpenTables(lua);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, KeyOfTable(it.entity, *it.parameter));
    lua_pop(lua, 1);
    return true;
  });
}

void Transaction::WriteContent(Entity& entity, const Parameter& parameter, const Value& value) {
  const size_t before = entity.Read(parameter).bytes();
  if (value.bytes() > before) Claim(value.bytes() - before);
  Remember(entity);
  entity.Write(parameter, value);
}

void Transaction::Claim(size_t bytes) {
  if (content_bytes_ + bytes > kMostContentBytes &&
      std::exchange(counted_step_, world_.step()) != world_.step()) {
    content_bytes_ = 0;
    for (const Entity& entity : world_.entities()) {
      for (const Value& content : entity.contents) content_bytes_ += content.bytes();
    }
  }
  if (content_bytes_ + bytes > kMostContentBytes)
    throw ScriptError(Format("a room's entities hold at most {} MiB of text and tables",
                             kMostContentBytes >> 20));
  content_bytes_ += bytes;
}

void Transaction::Flush(lua_State* lua) {
  if (open_.empty()) return;
  PushOpenTables(lua);
  for (const OpenTable& it : open_) {
    lua_rawgeti(lua, -1, KeyOfTable(it.entity, *it.parameter));
    try {
      const Value value = ValueAt(lua, -1);
      if (value.number() != it.given) WriteContent(world_.At(it.entity.slot), *it.parameter, value);
    } catch (const ScriptError& error) {
      throw ScriptError(Format("in '{}': {}", it.parameter->name, error.what()));
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  open_.clear();
}

}  // namespace statecraft
