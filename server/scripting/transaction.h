#pragma once

#include <vector>

#include "server/lua/sandbox.h"
#include "server/world/world.h"

namespace statecraft {

/// Makes a script's changes to parameters, hp and scores happen whole or not at all.
///
/// A script gets a table parameter as a plain Lua table, which it may change in any way. What that
/// holds in the end goes back to the entity at Commit.
class Transaction {
 public:
  /// How much text and tables a room's entities can hold.
  static constexpr size_t kMostContentBytes = 16 << 20;

  explicit Transaction(World& world) : world_(world), random_(world.random()) {}

  void Begin() { random_ = world_.random(); }
  /// Call before changing an entity.
  void Remember(Entity& entity);
  /// Undoes all since Begin, with the numbers that were drawn.
  void RollBack();

  // These are for within Sandbox::Run.

  void PushTable(lua_State* lua, const Entity& entity, const Parameter& parameter);
  /// Pops the table that is to be the parameter's.
  void ReplaceTable(lua_State* lua, const Entity& entity, const Parameter& parameter);
  /// Call after an action, which may have replaced a table that the script has.
  void DropReplacedTables(lua_State* lua);
  void WriteContent(Entity& entity, const Parameter& parameter, const Value& value);
  /// Throws ScriptError if the room cannot hold so much more.
  void Claim(size_t bytes);
  /// Writes the tables back. Throws if one cannot be kept.
  void Flush(lua_State* lua);
  /// Makes all since Begin last.
  void Commit();

 private:
  struct Before {
    EntityRef entity;
    std::vector<double> values;
    std::vector<Value> contents;
    int32_t hp = 0;
    int32_t score = 0;
  };
  struct OpenTable {
    EntityRef entity;
    const Parameter* parameter = nullptr;
    /// The Value::number of what the script was given.
    double given = 0;
  };

  /// Pushes the Lua table of those that are open.
  void PushOpenTables(lua_State* lua) const;

  World& world_;
  Random random_;
  /// The first `remembered_` are in use. The rest are kept for their memory.
  std::vector<Before> before_;
  size_t remembered_ = 0;
  /// By slot.
  std::vector<bool> is_remembered_;
  std::vector<OpenTable> open_;
  /// At least what the entities hold.
  size_t content_bytes_ = 0;
  uint32_t counted_step_ = UINT32_MAX;
};

}  // namespace statecraft
