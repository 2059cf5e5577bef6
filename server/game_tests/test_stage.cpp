#include "server/game_tests/test_stage.h"

#include <ranges>

#include "server/game_tests/expectations.h"
#include "server/lua/functions.h"
#include "server/lua/values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

constexpr uint32_t kLongestTestSteps = 3600 * kStepsPerSecond;

void PrintLine(const std::string& text) { Print("  {}\n", Printable(text)); }

const Kind& KindAt(lua_State* lua, int index, const Game& game) {
  const std::vector<std::string> names = NamesOf(game.kinds);
  const std::optional<size_t> kind = FindName(names, TextArgument(lua, index));
  if (!kind) throw ScriptError(UnknownName("kind", TextArgument(lua, index), names));
  return game.kinds[*kind];
}

}  // namespace

TestStage::TestStage(const std::shared_ptr<const Game>& game, uint64_t seed)
    : room_(game, seed), binding_(room_, PrintLine) {
  room_.Step();
}

std::span<const TestStage::Function> TestStage::Functions() {
  constexpr const char* kControl = "fun(player: Entity, control: string)";
  constexpr const char* kPoint = "fun(player: Entity, x: number, y: number)";
  static constexpr std::array kFunctions = std::to_array<Function>({
      {"join", "fun(name: string, saved: table?): Entity", &TestStage::Join},
      {"player", "fun(name: string): Entity", &TestStage::PlayerNamed},
      {"spawn", "fun(kind: string, x: number, y: number, params: table?): Entity",
       &TestStage::SpawnKind},
      {"all", "fun(kind: string): Entity[]", &TestStage::All},
      {"hold", kControl, &TestStage::Input},
      {"release", kControl, &TestStage::Input},
      {"press", kControl, &TestStage::Input},
      {"stick", kPoint, &TestStage::Input},
      {"aim", kPoint, &TestStage::Input},
      {"click", kPoint, &TestStage::Input},
      {"command", "fun(player: Entity, name: string, argument: any): string?",
       &TestStage::SendCommand},
      {"messages", "fun(player: Entity): any[]", &TestStage::Messages},
      {"saved", "fun(player: Entity): table", &TestStage::Saved},
      {"wait", "fun(seconds: number?)", &TestStage::Wait},
      {"wait_until", "fun(holds: (fun(): any), seconds: number?)", &TestStage::WaitUntil},
      {"expect", "fun(found: any, wanted_or_comparison: any, wanted: any)", &TestStage::Expect},
  });
  return kFunctions;
}

std::string TestStage::TypeDefinitions() {
  std::string text = "\n-- Only tests have these.\n";
  for (const Function& it : Functions())
    text += Format("\n---@type {}\n{} = nil\n", it.type, it.name);
  return text;
}

// The upvalues are the stage, and the function's index and name.
int TestStage::Dispatch(lua_State* lua) {
  // This throws while the file's top level runs.
  Sandbox::Of(lua).host();
  auto& self = *static_cast<TestStage*>(lua_touserdata(lua, lua_upvalueindex(1)));
  return (self.*Functions()[lua_tointeger(lua, lua_upvalueindex(2))].call)(lua);
}

void TestStage::Open(lua_State* lua) {
  Sandbox::Of(lua).set_host(binding_);
  for (lua_Integer index = 0; const Function& it : Functions()) {
    lua_pushlightuserdata(lua, this);
    lua_pushinteger(lua, index++);
    lua_pushstring(lua, it.name);
    lua_pushcclosure(lua, Callable<Dispatch>, 3);
    lua_setglobal(lua, it.name);
  }
}

void TestStage::Settle(lua_State* lua) {
  binding_.transaction().Flush(lua);
  binding_.transaction().Commit();
  Hear();
  for (const auto& [failed, text] : room_.TakeScriptNotes()) {
    if (failed) throw ScriptError(Format("a script failed, at '{}'", text));
    PrintLine(text);
  }
}

void TestStage::Step(lua_State* lua) {
  if (room_.step() >= kLongestTestSteps) throw ScriptError("a test plays for at most an hour");
  Settle(lua);
  for (auto& [id, actor] : actors_) {
    room_.SetInput(id, actor.controls.TakeFrame(), 0);
    actor.script.Play(0, actor.controls);
  }
  room_.Step();
  announcements_heard_ = messages_heard_ = 0;
  Settle(lua);
}

// A test can add to what the last step had.
void TestStage::Hear() {
  for (const std::string& text : room_.announcements().subspan(announcements_heard_)) {
    for (auto& [id, actor] : actors_) actor.messages.push_back(Value::Text(text));
  }
  for (const auto& [to, name, value] : room_.messages().subspan(messages_heard_))
    actors_[to].messages.push_back(
        name.empty() ? value : Value::Table({{"name", Value::Text(name)}, {"value", value}}));
  announcements_heard_ = room_.announcements().size();
  messages_heard_ = room_.messages().size();
}

PlayerId TestStage::PlayerAt(lua_State* lua, int index) {
  const Entity& entity = binding_.EntityAt(lua, index);
  if (entity.player == kNoPlayer)
    throw ScriptError(Format("this {} has no player", entity.kind->name));
  return entity.player;
}

std::vector<std::pair<const Parameter*, Value>> TestStage::ParametersAt(lua_State* lua, int index,
                                                                        const Kind& kind) {
  std::vector<std::pair<const Parameter*, Value>> parameters;
  if (lua_isnoneornil(lua, index)) return parameters;
  const Value table = ValueAt(lua, index);
  if (table.type() != Value::Type::kTable)
    throw ScriptError("give parameters as a table, such as { gold = 5 }");
  for (size_t i = 0; i < table.keys().size(); ++i) {
    const Parameter* parameter = kind.behaviour.FindParameter(table.keys()[i]);
    if (parameter == nullptr)
      throw ScriptError(
          UnknownName("parameter", table.keys()[i], NamesOf(kind.behaviour.parameters)));
    if (!parameter->Fits(table.items()[i]))
      throw ScriptError(Format("'{}' is of another type", parameter->name));
    parameters.emplace_back(parameter, parameter->Convert(table.items()[i]));
  }
  return parameters;
}

int TestStage::Join(lua_State* lua) {
  if (actors_.size() == room_.game().room_size) throw ScriptError("the room is full");
  NamedValues saved;
  for (const auto& [parameter, value] : ParametersAt(lua, 2, *room_.game().player)) {
    if (!parameter->saved)
      throw ScriptError(
          Format("'{}' is not saved; set it once the player has joined", parameter->name));
    saved[parameter->key] = value;
  }
  const PlayerId id = room_.seats().Add(Printable(TextArgument(lua, 1)));
  actors_[id];
  room_.seats().SetSaved(id, saved);
  Step(lua);
  Binding::Push(lua, room_.Find(room_.player(id).character));
  return 1;
}

int TestStage::PlayerNamed(lua_State* lua) {
  for (const auto& [id, actor] : actors_) {
    if (room_.NameOf(id) != TextArgument(lua, 1)) continue;
    Binding::Push(lua, room_.Find(room_.player(id).character));
    return 1;
  }
  throw ScriptError(Format("'{}' has not joined", TextArgument(lua, 1)));
}

int TestStage::SpawnKind(lua_State* lua) {
  const Kind& kind = KindAt(lua, 1, room_.game());
  if (kind.is_room) throw ScriptError("the room is not a kind that can be made");
  const Vec2 feet = Box{{}, room_.map().size}.Clamp(
      {static_cast<float>(NumberAt(lua, 2)), static_cast<float>(NumberAt(lua, 3))});
  const size_t earlier = room_.births();
  if (!room_.Add({.kind = &kind, .feet = feet, .overrides = ParametersAt(lua, 4, kind)}))
    throw ScriptError("the room holds no more entities");
  Step(lua);
  // Births are made in the order in which they were asked for.
  auto born =
      room_.changes() |
      std::views::filter([](const Change& it) { return it.type == Change::Type::kSpawned; }) |
      std::views::drop(earlier);
  Binding::Push(lua, born.empty() || room_.At(born.front().slot).kind != &kind
                         ? nullptr
                         : &room_.At(born.front().slot));
  return 1;
}

int TestStage::All(lua_State* lua) {
  const Kind& kind = KindAt(lua, 1, room_.game());
  lua_newtable(lua);
  for (lua_Integer position = 0; const uint32_t slot : room_.present()) {
    if (room_.At(slot).kind != &kind) continue;
    Binding::Push(lua, &room_.At(slot));
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

int TestStage::Input(lua_State* lua) {
  Actor& actor = actors_[PlayerAt(lua, 1)];
  std::vector<std::string> words = {lua_tostring(lua, lua_upvalueindex(3))};
  for (int i = 2; i <= lua_gettop(lua); ++i) words.push_back(TextAt(lua, i));
  actor.script.Do(words, NamesOf(room_.game().buttons), actor.controls);
  return 0;
}

int TestStage::SendCommand(lua_State* lua) {
  const PlayerId id = PlayerAt(lua, 1);
  room_.seats().AddCommand(
      id, {std::string(TextArgument(lua, 2)), lua_isnoneornil(lua, 3) ? "" : TextAt(lua, 3)});
  // One waits while its sender is becoming another kind.
  for (Step(lua); room_.seats().command_results().empty();) Step(lua);
  const std::string& refusal = room_.seats().command_results()[0].refusal;
  if (refusal.empty()) {
    lua_pushnil(lua);
  } else {
    PushText(lua, refusal);
  }
  return 1;
}

int TestStage::Messages(lua_State* lua) {
  Hear();
  PushValue(lua, Value::List(std::exchange(actors_[PlayerAt(lua, 1)].messages, {})));
  return 1;
}

int TestStage::Saved(lua_State* lua) {
  Settle(lua);
  const NamedValues values = room_.seats().Unsaved(PlayerAt(lua, 1), {});
  PushValue(lua, Value::Table({values.begin(), values.end()}));
  return 1;
}

int TestStage::Wait(lua_State* lua) {
  for (uint32_t left = std::max(1U, ToSteps(luaL_optnumber(lua, 1, 0))); left > 0; --left)
    Step(lua);
  return 0;
}

int TestStage::WaitUntil(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  const double seconds = luaL_optnumber(lua, 2, 10);
  for (uint32_t left = ToSteps(seconds);; --left) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, 1);
    if (lua_toboolean(lua, -1) != 0) return 0;
    lua_pop(lua, 1);
    if (left == 0) throw ScriptError(Format("waited {} s, and it did not happen", seconds));
    Step(lua);
  }
}

int TestStage::Expect(lua_State* lua) {
  CheckExpectation(lua);
  return 0;
}

}  // namespace statecraft
