#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/simulation/simulation.h"
#include "shared/input_script/input_script.h"

namespace statecraft {

/// The room of one of a game's own tests, with the functions that the test drives it by.
class TestStage {
 public:
  /// Takes the first step, in which the map's entities appear.
  TestStage(const std::shared_ptr<const Game>& game, uint64_t seed);

  /// For within Sandbox::Run: makes the functions globals. Call before the test's file is loaded.
  void Open(lua_State* lua);
  /// For within Sandbox::Run: makes the test's changes last, and throws if one of the game's
  /// scripts has failed.
  void Settle(lua_State* lua);

  /// The functions, for the Lua language server.
  static std::string TypeDefinitions();

 private:
  struct Actor {
    InputScript script;
    Controls controls;
    /// What it has been sent, and announcements.
    std::vector<Value> messages;
  };
  struct Function {
    const char* name;
    const char* type;
    int (TestStage::*call)(lua_State* lua);
  };

  static std::span<const Function> Functions();
  static int Dispatch(lua_State* lua);

  void Step(lua_State* lua);
  void Hear();
  PlayerId PlayerAt(lua_State* lua, int index);
  /// The parameters in the table at `index`, if there is one.
  static std::vector<std::pair<const Parameter*, Value>> ParametersAt(lua_State* lua, int index,
                                                                      const Kind& kind);

  int Join(lua_State* lua);
  int PlayerNamed(lua_State* lua);
  int SpawnKind(lua_State* lua);
  int All(lua_State* lua);
  int Input(lua_State* lua);
  int SendCommand(lua_State* lua);
  int Messages(lua_State* lua);
  int Saved(lua_State* lua);
  int Wait(lua_State* lua);
  int WaitUntil(lua_State* lua);
  int Expect(lua_State* lua);

  Simulation room_;
  Binding binding_;
  std::map<PlayerId, Actor> actors_;
  size_t announcements_heard_ = 0;
  size_t messages_heard_ = 0;
};

}  // namespace statecraft
