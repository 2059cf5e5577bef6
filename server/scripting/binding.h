#pragma once

#include <functional>
#include <string>

#include "server/scripting/action_cache.h"
#include "server/scripting/transaction.h"

namespace statecraft {

/// A room's entities, as scripts see them. Their parameters and senses are fields, and their
/// actions are methods. A handle holds an entity's id, so one that is kept after its entity has
/// gone is safe.
class Binding final : public Sandbox::Host {
 public:
  /// For one version of the world's game, which must have been prepared for scripts.
  Binding(World& world, std::function<void(std::string)> print)
      : world_(world), transaction_(world), actions_(world), print_(std::move(print)) {}

  static Binding& Of(lua_State* lua) { return static_cast<Binding&>(Sandbox::Of(lua).host()); }

  World& world() { return world_; }
  Transaction& transaction() { return transaction_; }
  /// While it is set, whatever would change the room fails.
  void set_read_only(bool read_only) { read_only_ = read_only; }

  // The rest are for within Sandbox::Run.

  /// Null gives nil.
  static void Push(lua_State* lua, const Entity* entity);
  /// Null if it has gone.
  Entity* Find(uintptr_t handle);
  /// These throw unless the argument is an entity that is present.
  Entity& EntityAt(lua_State* lua, int index);
  Entity& EntityToChange(lua_State* lua, int index);
  /// Sets a parameter to the value at `index`.
  void Write(lua_State* lua, Entity& entity, const Parameter& parameter, int index);
  /// The entity is the first argument, and its keys may be at `keys`.
  int Act(lua_State* lua, size_t action, int keys);
  /// Where the second argument is among the names of a sort. A "state" gives its layer times 2^16
  /// plus its index, or SIZE_MAX if it is another kind's.
  size_t NameAt(lua_State* lua, const Kind& kind, const std::string& sort);

  void Index(lua_State* lua) override;
  void Assign(lua_State* lua) override;
  std::string Describe(uintptr_t handle) override;
  Random& random() override;
  void Print(std::string text) override { print_(std::move(text)); }

 private:
  /// Pushes what the key at 2 means for a kind: a method, or a Member.
  void PushMember(lua_State* lua, const Kind& kind);
  void PushNewMember(lua_State* lua, const Kind& kind, std::string_view name);
  void RequireWritable() const;

  World& world_;
  Transaction transaction_;
  ActionCache actions_;
  std::function<void(std::string)> print_;
  std::unordered_map<std::string, size_t> name_indices_;
  bool read_only_ = false;
};

}  // namespace statecraft
