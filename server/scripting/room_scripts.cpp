#include "server/scripting/room_scripts.h"

#include <algorithm>

#include "server/lua/functions.h"
#include "server/lua/script_files.h"
#include "server/lua/values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

// What a call costs before its first instructions are counted.
constexpr int64_t kWorkToCall = 50;

const std::vector<uint32_t>& HandlersOf(const Entity& entity, Handler handler) {
  return entity.kind->scripts->Of(handler);
}

void SetEntity(lua_State* lua, const char* key, const Entity& entity) {
  Binding::Push(lua, &entity);
  lua_setfield(lua, -2, key);
}

// Leaves the last hit's table on top if it has only its four fields, which saves a third of a call.
// Otherwise it pushes a new one, and keeps that under `key`.
void RenewHit(lua_State* lua, const void* key) {
  constexpr int kFields = 4;
  const int table = lua_gettop(lua);
  int fields = 0;
  for (lua_pushnil(lua); lua_istable(lua, table) && fields <= kFields && lua_next(lua, table) != 0;
       ++fields)
    lua_pop(lua, 1);
  lua_settop(lua, table);
  if (fields == kFields) return;
  lua_createtable(lua, 0, kFields);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
}

void PushCommand(lua_State* lua, const Entity& sender, const CommandType& type,
                 const Command& command) {
  using enum CommandType::Takes;
  lua_createtable(lua, 0, 3);
  PushText(lua, type.name);
  lua_setfield(lua, -2, "name");
  SetEntity(lua, "from", sender);
  if (type.takes == kNothing) return;
  if (type.takes == kText || type.takes == kChoice) {
    PushText(lua, type.takes == kText ? command.text
                                      : type.choices[static_cast<size_t>(command.argument)]);
  } else {
    PushValue(lua, type.takes == kBool ? Value::Flag(command.argument != 0) : command.argument);
  }
  lua_setfield(lua, -2, "argument");
}

bool ReturnedFalse(lua_State* lua) { return lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0; }

}  // namespace

void RoomScripts::Restart() {
  sandbox_.reset();
  binding_.emplace(world_, [this](std::string text) { Note(false, std::move(text)); });
  noted_.clear();
  OpenSandbox();
}

void RoomScripts::OpenSandbox() {
  const Scripts& scripts = *world_.game().scripts;
  const auto find_code = [&scripts](const std::string& file) -> std::string_view {
    const auto found = scripts.code.find(file);
    if (found == scripts.code.end())
      throw ScriptError(Format("'{}' was not loaded with the game", file));
    return found->second;
  };
  sandbox_.emplace(find_code, scripts.data).set_host(*binding_);
  references_.assign(scripts.functions.size(), 0);
  // Each file has a call's work to itself, as it had when the game was checked.
  for (size_t i = 0; i < scripts.functions.size(); ++i) {
    const std::optional<ScriptFailure> failure =
        sandbox_->Run(Sandbox::kWorkPerCall, [&](lua_State* lua) {
          PushFunction(lua, scripts.functions[i]);
          references_[i] = luaL_ref(lua, LUA_REGISTRYINDEX);
        });
    if (failure) NoteFailure(*failure);
  }
}

// Scripts keep no state, so nothing is lost with what one has hoarded.
void RoomScripts::ReopenIfSpoilt() {
  if (!sandbox_->spoilt()) return;
  step_work_ += Sandbox::kWorkPerCall;
  OpenSandbox();
}

template <typename Work>
bool RoomScripts::Transact(uint32_t function, Work work) {
  Transaction& transaction = binding_->transaction();
  last_called_ = function;
  transaction.Begin();
  in_call_ = true;
  bool keeps = false;
  const int64_t allowance = step_work_ < kWorkPerStep ? Sandbox::kWorkPerCall : kLeastWork;
  const std::optional<ScriptFailure> failure = sandbox_->Run(allowance, [&](lua_State* lua) {
    keeps = work(lua);
    if (keeps) transaction.Flush(lua);
  });
  in_call_ = false;
  step_work_ += kWorkToCall + sandbox_->spent();
  if (keeps && !failure) {
    transaction.Commit();
  } else {
    transaction.RollBack();
  }
  if (failure) NoteFailure(*failure);
  return !failure;
}

void RoomScripts::PushCall(lua_State* lua, uint32_t function, const Entity& self) {
  last_called_ = function;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, references_[function]);
  Binding::Push(lua, &self);
}

void RoomScripts::Tell(Entity& self, Handler handler, const Entity* other) {
  for (const uint32_t function : HandlersOf(self, handler)) {
    ReopenIfSpoilt();
    Transact(function, [&](lua_State* lua) {
      PushCall(lua, function, self);
      Binding::Push(lua, other);
      lua_call(lua, 2, 0);
      return true;
    });
  }
}

void RoomScripts::OnSpawn(Entity& entity) { Tell(entity, Handler::kSpawn, nullptr); }

std::optional<double> RoomScripts::OnHit(Entity& attacker, Entity& target, double damage) {
  Entity* owner = world_.Find(attacker.principal());
  Entity& from = owner != nullptr ? *owner : attacker;
  ReopenIfSpoilt();
  // All the handlers get one table, so that one can leave a note in it for the next.
  bool made = false;
  bool blocked = false;
  const auto tell = [&](Entity& self, Handler handler) {
    for (const uint32_t function : HandlersOf(self, handler)) {
      if (blocked) return;
      double changed = damage;
      bool blocks = false;
      const bool ran = Transact(function, [&](lua_State* lua) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, this);
        if (!std::exchange(made, true)) {
          RenewHit(lua, this);
          SetEntity(lua, "from", from);
          SetEntity(lua, "by", attacker);
          SetEntity(lua, "to", target);
        }
        PushNumber(lua, damage);
        lua_setfield(lua, -2, "damage");
        PushCall(lua, function, self);
        lua_pushvalue(lua, -3);
        lua_call(lua, 2, 1);
        blocks = ReturnedFalse(lua);
        if (lua_getfield(lua, -2, "damage") != LUA_TNUMBER)
          throw ScriptError("hit.damage must be a number");
        changed = std::max(NumberAt(lua, -1), 0.0);
        return true;
      });
      if (ran) damage = changed;
      blocked = ran && blocks;
    }
  };
  tell(attacker, Handler::kStrike);
  if (&from != &attacker) tell(from, Handler::kStrike);
  tell(target, Handler::kHit);
  return blocked ? std::nullopt : std::optional(damage);
}

std::string RoomScripts::OnCommand(Entity& sender, const Command& command) {
  constexpr size_t kLongestRefusal = 200;
  const CommandType& type = world_.game().commands[command.type];
  std::vector<std::pair<const Entity*, uint32_t>> calls;
  for (const Entity* self : {&sender, world_.own()}) {
    if (self == nullptr) continue;
    for (const uint32_t function : HandlersOf(*self, Handler::kCommand))
      calls.emplace_back(self, function);
  }
  if (calls.empty()) return {};
  ReopenIfSpoilt();
  std::string refusal;
  // They are one transaction, so that a refusal by the last undoes the first.
  const bool ran = Transact(calls[0].second, [&](lua_State* lua) {
    PushCommand(lua, sender, type, command);
    for (const auto& [self, function] : calls) {
      PushCall(lua, function, *self);
      lua_pushvalue(lua, -3);
      lua_call(lua, 2, 1);
      if (lua_type(lua, -1) == LUA_TSTRING)
        refusal = Printable(TextArgument(lua, -1).substr(0, kLongestRefusal));
      if (refusal.empty() && (ReturnedFalse(lua) || lua_type(lua, -1) == LUA_TSTRING))
        refusal = type.refusal;
      if (!refusal.empty()) return false;
      lua_pop(lua, 1);
    }
    return true;
  });
  return ran ? refusal : "the game's script failed";
}

Status RoomScripts::RunAction(Entity& self, size_t function) {
  const uint32_t index = self.kind->scripts->callable[function];
  Status status = Status::kSuccess;
  ReopenIfSpoilt();
  const bool ran = Transact(index, [&](lua_State* lua) {
    PushCall(lua, index, self);
    lua_call(lua, 1, 1);
    if (ReturnedFalse(lua)) status = Status::kFailure;
    if (lua_type(lua, -1) == LUA_TSTRING && TextArgument(lua, -1) == "running")
      status = Status::kRunning;
    return true;
  });
  return ran ? status : Status::kFailure;
}

bool RoomScripts::Holds(Entity& self, size_t function) {
  const uint32_t index = self.kind->scripts->callable[function];
  bool holds = false;
  ReopenIfSpoilt();
  binding_->set_read_only(true);
  const bool ran = Transact(index, [&](lua_State* lua) {
    PushCall(lua, index, self);
    lua_call(lua, 1, 1);
    holds = lua_toboolean(lua, -1) != 0;
    return false;
  });
  binding_->set_read_only(false);
  return ran && holds;
}

void RoomScripts::NoticeDeaths() {
  std::vector<uint32_t> dead;
  for (const uint32_t slot : world_.present()) {
    Entity& entity = world_.At(slot);
    if (!entity.dead()) continue;
    if (!std::ranges::binary_search(dead_, entity.id)) {
      Entity* killer = world_.Find(entity.attacker);
      Tell(entity, Handler::kDeath, killer);
      if (killer != nullptr && entity.dead()) Tell(*killer, Handler::kKill, &entity);
    }
    // A handler may have raised it.
    if (entity.dead()) dead.push_back(entity.id);
  }
  std::ranges::sort(dead);
  dead_ = std::move(dead);
}

void RoomScripts::NoticeTouches() {
  struct Touch {
    std::pair<uint32_t, uint32_t> ids;
    Entity* self;
    const Entity* other;
  };
  std::vector<Touch> touches;
  for (const uint32_t slot : world_.present()) {
    Entity& self = world_.At(slot);
    if (HandlersOf(self, Handler::kTouch).empty() || self.dead() || self.kind->is_room ||
        !world_.neighbours().Allows(self))
      continue;
    const Box body = self.TouchBox(self.body.feet);
    world_.neighbours().ForEachNear(self, {Who::Type::kEveryone}, body, [&](const Entity& other) {
      if (body.Overlaps(other.TouchBox(other.body.feet)))
        touches.push_back({{self.id, other.id}, &self, &other});
    });
  }
  std::ranges::sort(touches, {}, &Touch::ids);
  for (const auto& [ids, self, other] : touches) {
    // Of two who reach a pickup in one step, only the first finds it there.
    if (!std::ranges::binary_search(touching_, ids) && !self->leaving && !other->leaving)
      Tell(*self, Handler::kTouch, other);
  }
  touching_.clear();
  for (const Touch& touch : touches) touching_.push_back(touch.ids);
}

void RoomScripts::NoteFailure(ScriptFailure failure) {
  constexpr uint32_t kQuietSteps = 10 * kStepsPerSecond;
  constexpr size_t kMostPlaces = 1024;
  if (failure.file.empty()) {
    const ScriptFunction& function = world_.game().scripts->functions[last_called_];
    failure = {function.file, function.line, Format("in {}: {}", function.name, failure.message)};
  }
  if (noted_.size() == kMostPlaces) noted_.clear();
  const auto [entry, is_new] = noted_.try_emplace({failure.file, failure.line});
  if (!is_new && world_.step() < entry->second + kQuietSteps) return;
  entry->second = world_.step();
  Note(true, failure.ToString());
}

void RoomScripts::Note(bool failed, std::string text) {
  // Printing cannot crowd out a failure.
  if (notes_.size() < (failed ? 128U : 64U)) notes_.push_back({failed, std::move(text)});
}

}  // namespace statecraft
