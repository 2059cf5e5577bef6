#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/scripting/binding.h"

namespace statecraft {

/// A line for the log: a script's failure, or what it printed.
struct ScriptNote {
  bool failed = false;
  std::string text;
};

/// One room's interpreter, and the calls that the room makes into it.
class RoomScripts final : public ScriptHost {
 public:
  /// Once a step's calls have done this much work, each further one gets only kLeastWork. So a
  /// script that runs away leaves the small calls of others alone.
  static constexpr int64_t kWorkPerStep = 10 * Sandbox::kWorkPerCall;
  static constexpr int64_t kLeastWork = 2000;

  explicit RoomScripts(World& world) : world_(world) { Restart(); }

  /// Goes over to the world's present game, which must have scripts.
  void Restart();
  void BeginStep() { step_work_ = 0; }
  void OnSpawn(Entity& entity);
  /// These tell of those who have died, or begun to touch, since the last call.
  void NoticeDeaths();
  void NoticeTouches();

  std::optional<double> OnHit(Entity& attacker, Entity& target, double damage) override;
  std::string OnCommand(Entity& sender, const Command& command) override;
  void OnReached(Entity& other) override {
    if (in_call_) binding_->transaction().Remember(other);
  }
  Status RunAction(Entity& self, size_t function) override;
  bool Holds(Entity& self, size_t function) override;

  /// Since the last call. A failure that goes on is noted once in 10 s.
  std::vector<ScriptNote> TakeNotes() { return std::exchange(notes_, {}); }
  /// What the interpreter holds.
  size_t bytes() const { return sandbox_->bytes(); }

 private:
  void OpenSandbox();
  void ReopenIfSpoilt();
  /// Has `work` call scripts, and keeps its changes if it returns true. False if that failed.
  template <typename Work>
  bool Transact(uint32_t function, Work work);
  /// Pushes a function, and then the entity.
  void PushCall(lua_State* lua, uint32_t function, const Entity& self);
  void Tell(Entity& self, Handler handler, const Entity* other);
  void NoteFailure(ScriptFailure failure);
  void Note(bool failed, std::string text);

  World& world_;
  std::optional<Binding> binding_;
  std::optional<Sandbox> sandbox_;
  /// By Scripts::functions: its reference in Lua's registry.
  std::vector<int> references_;
  uint32_t last_called_ = 0;
  bool in_call_ = false;
  int64_t step_work_ = 0;
  /// Sorted. The ids of those whose deaths have been told, and of each pair that was touching.
  std::vector<uint32_t> dead_;
  std::vector<std::pair<uint32_t, uint32_t>> touching_;
  std::vector<ScriptNote> notes_;
  /// By place: the step at which a failure there was last noted.
  std::map<std::pair<std::string, int>, uint32_t> noted_;
};

}  // namespace statecraft
