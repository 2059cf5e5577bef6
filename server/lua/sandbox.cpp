#include "server/lua/sandbox.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "server/lua/functions.h"
#include "server/lua/library.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

constexpr int kInstructionsPerLook = 100;
// Garbage is collected past this. What is left must be within the limit.
constexpr size_t kCrowdedBytes = 2 * Sandbox::kMostBytes;
// Lua can only be stopped between instructions, so until this an allocation goes through, and the
// next instruction fails with its line.
constexpr size_t kRefusedBytes = 4 * Sandbox::kMostBytes;
constexpr size_t kStringHeader = 32;
constexpr size_t kLargeBlock = 4 << 10;
constexpr size_t kSlowBlock = 48 << 10;
constexpr int kDeepestRequire = 16;

// Where the text after "file.lua:12: " begins, or 0 if it does not begin so.
size_t AfterPlace(std::string_view message) {
  const size_t end = message.find(": ");
  const size_t colon = message.substr(0, end).rfind(':');
  const bool placed = end != std::string::npos && colon != std::string::npos &&
                      !message.substr(0, colon).contains(" '") &&
                      Fold(message.substr(0, colon)).ends_with(".lua") &&
                      ParseNumber(message.substr(colon + 1, end - colon - 1));
  return placed ? end + 2 : 0;
}

int AddPlace(lua_State* lua) {
  const char* message = lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1) : "an error with no text";
  lua_Debug frame{};
  for (int level = 1; AfterPlace(message) == 0 && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline <= 0) continue;
    lua_pushfstring(lua, "%s:%d: %s", frame.source + 1, frame.currentline, message);
    return 1;
  }
  lua_pushstring(lua, message);
  return 1;
}

ScriptFailure FailureIn(std::string_view text) {
  constexpr size_t kLongestMessage = 1000;
  const size_t after = AfterPlace(text);
  ScriptFailure failure{.message = Printable(text.substr(after, kLongestMessage))};
  if (after == 0) return failure;
  const size_t colon = text.rfind(':', after - 3);
  failure.file = Printable(text.substr(0, colon));
  failure.line = static_cast<int>(
      std::clamp(*ParseNumber(text.substr(colon + 1, after - colon - 3)), 1.0, 1e9));
  return failure;
}

// A file may add globals of its own while its top level runs.
int AddGlobal(lua_State* lua) {
  if (!Sandbox::Of(lua).loading())
    throw ScriptError(
        Format("'{}' is a global, but a script keeps no state; make it local, or a parameter",
               TextArgument(lua, 2)));
  lua_rawset(lua, 1);
  return 0;
}

void PushEnvironment(lua_State* lua) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 2);
  lua_pushglobaltable(lua);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, Callable<AddGlobal>);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
}

}  // namespace

std::string ScriptFailure::ToString() const {
  return file.empty() ? message : Format("{}:{}: {}", file, line, message);
}

Sandbox::Sandbox(CodeFinder find_code, const Value& data) : find_code_(std::move(find_code)) {
  lua_ = lua_newstate(Allocate, this);
  if (lua_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  // Collects when memory has grown by half, where Lua would wait for it to double.
  lua_gc(lua_, LUA_GCINC, 150, 0, 0);
  const auto open = [&](lua_State* lua) {
    OpenLibrary(lua, data);
    lua_newtable(lua);
    modules_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  };
  if (!Run(kWorkPerCall, open)) return;
  lua_close(lua_);
  throw std::bad_alloc();
}

Sandbox::~Sandbox() { lua_close(lua_); }

Sandbox& Sandbox::Of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

std::optional<ScriptFailure> Sandbox::Protect(int64_t allowance, void* work, Thunk thunk) {
  job_ = {work, thunk};
  left_ = allowance_ = allowance;
  weight_ = 1;
  excess_ = nullptr;
  loading_ = 0;
  lua_sethook(lua_, OnInstructions, LUA_MASKCOUNT, kInstructionsPerLook);
  lua_pushcfunction(lua_, AddPlace);
  constexpr auto kWork = [](lua_State* lua) {
    Sandbox& self = Of(lua);
    self.job_.second(self.job_.first, lua);
    self.EnforceLimits();
    return 0;
  };
  lua_pushcfunction(lua_, Callable<kWork>);
  const int status = lua_pcall(lua_, 0, 0, 1);
  job_ = {};
  std::optional<ScriptFailure> failure;
  if (status != LUA_OK) {
    failure =
        FailureIn(lua_type(lua_, -1) == LUA_TSTRING ? lua_tostring(lua_, -1) : "an unknown error");
    spoilt_ = spoilt_ || status == LUA_ERRMEM;
  }
  lua_settop(lua_, 0);
  return failure;
}

void* Sandbox::Allocate(void* self, void* block, size_t old_size, size_t size) {
  Sandbox& it = *static_cast<Sandbox*>(self);
  // For a new object, Lua gives its type in place of a size.
  const bool is_string = block == nullptr && old_size == LUA_TSTRING;
  if (block == nullptr) old_size = 0;
  if (size == 0) {
    std::free(block);
    it.bytes_ -= old_size;
    return nullptr;
  }
  if (size > old_size && it.bytes_ + size - old_size > kRefusedBytes) return nullptr;
  void* moved = std::realloc(block, size);
  if (moved == nullptr) return nullptr;
  it.bytes_ += size - old_size;
  if (size <= old_size) return moved;
  // What small blocks are allocated varies from run to run, as short strings are shared and tables
  // grow by their hashes. Their cost is in the instructions that fill them.
  if (size > (is_string ? 4 * kStringHeader : kLargeBlock))
    it.left_ -= static_cast<int64_t>(size / (is_string ? 16 : 32));
  // One instruction can walk all of a hash part whose keys collide, or copy all of the stack. An
  // array, whose size is a power of two, has no such cost.
  if (size >= kSlowBlock && !std::has_single_bit(size))
    it.weight_ = std::max(it.weight_, static_cast<int64_t>(size / (kSlowBlock / 4)));
  if (is_string && size > kLongestString + kStringHeader) {
    it.excess_ = "a string is at most 8 KiB";
  } else if (size > kLargestBlock + kStringHeader) {
    it.excess_ = "a table, or the stack of calls within calls, has grown past 256 KiB";
  }
  if (it.excess_ != nullptr || it.left_ < 0 || it.bytes_ > kCrowdedBytes) it.Interrupt();
  return moved;
}

void Sandbox::Interrupt() {
  if (lua_ != nullptr) lua_sethook(lua_, OnInstructions, LUA_MASKCOUNT, 1);
}

void Sandbox::OnInstructions(lua_State* lua, lua_Debug* /*where*/) {
  constexpr auto kLook = [](lua_State* state) {
    Sandbox& self = Of(state);
    self.left_ -= self.weight_ * lua_gethookcount(state);
    self.EnforceLimits();
    if (lua_gethookcount(state) == 1)
      lua_sethook(state, OnInstructions, LUA_MASKCOUNT, kInstructionsPerLook);
    return 0;
  };
  Callable<kLook>(lua);
}

void Sandbox::EnforceLimits() {
  if (bytes_ > kCrowdedBytes) {
    lua_gc(lua_, LUA_GCCOLLECT);
    spoilt_ = bytes_ > kMostBytes;
    if (spoilt_)
      throw ScriptError(Format("a room's scripts hold at most {} MiB", kMostBytes >> 20));
  }
  Charge(0);
}

void Sandbox::Charge(int64_t work) {
  if (excess_ != nullptr) throw ScriptError(excess_);
  if (work <= left_) {
    left_ -= work;
    return;
  }
  // What it was about to do is not done, and so not paid for.
  throw ScriptError(allowance_ < kWorkPerCall
                        ? "the room's scripts have done all the work that one step allows"
                        : Format("this call does more work than {} instructions; is there an "
                                 "endless loop or recursion, or a pattern with many repeats?",
                                 allowance_));
}

Sandbox::Host& Sandbox::host() const {
  if (host_ == nullptr || loading())
    throw ScriptError("there is no room while a file loads; do this inside a function");
  return *host_;
}

void Sandbox::PushModule(const std::string& file) {
  luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, modules_);
  if (lua_getfield(lua_, -1, file.c_str()) == LUA_TNIL) {
    lua_pop(lua_, 1);
    if (++loading_ > kDeepestRequire)
      throw ScriptError(
          Format("'{}' requires itself, or is more than {} requires deep", file, kDeepestRequire));
    const std::string_view code = find_code_(file);
    if (luaL_loadbufferx(lua_, code.data(), code.size(), nullptr, "b") != LUA_OK) lua_error(lua_);
    PushEnvironment(lua_);
    lua_setupvalue(lua_, -2, 1);
    lua_call(lua_, 0, 1);
    --loading_;
    if (!lua_istable(lua_, -1))
      throw ScriptError(
          Format("{}:1: a script must end by returning a table: return {{ ... }}", file));
    lua_pushvalue(lua_, -1);
    lua_setfield(lua_, -3, file.c_str());
  }
  lua_remove(lua_, -2);
}

}  // namespace statecraft
