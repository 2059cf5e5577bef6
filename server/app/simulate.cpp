#include <fmt/core.h>

#include <map>

#include "server/app/commands.h"
#include "server/behaviour/runner.h"
#include "server/behaviour/scope.h"
#include "server/host/commons.h"
#include "shared/script/script.h"
#include "shared/script/trace.h"

namespace statecraft {
namespace {

constexpr double kSecondsAfterScript = 5;

// Notes why each state was entered, by the index of its change in the step.
class Explainer final : public Witness {
 public:
  explicit Explainer(const Room& room) : room_(room) {}

  void OnTransition(Agent& agent, size_t /*layer*/, const Transition& transition) override {
    pending_ = Explain(agent, transition);
  }
  void OnExit(const Agent& /*agent*/, size_t /*layer*/, const State& /*state*/) override {
    if (pending_.empty()) pending_ = "asked for by a tree or by C++";
  }
  void OnEnter(const Agent& /*agent*/, size_t /*layer*/, const State& state) override {
    if (state.innermost()) reasons_[room_.changes().size()] = std::exchange(pending_, {});
  }

  /// Enter hooks may add events between the note and the change.
  std::string Take(size_t change) {
    const bool noted = !reasons_.empty() && reasons_.begin()->first <= change;
    return noted ? std::move(reasons_.extract(reasons_.begin()).mapped()) : "";
  }

 private:
  const Room& room_;
  std::string pending_;
  std::map<size_t, std::string> reasons_;
};

void PrintEntry(const Room& room, const Change& change, std::string_view why) {
  const Entity& entity = room.entities()[change.slot];
  const Behaviour& behaviour = *entity.behaviour;
  const Machine& machine = behaviour.layers[change.layer];
  const std::optional<size_t> clip = behaviour.animations[change.playback.animation].MainClip(
      change.playback.value, entity.facing);
  fmt::print("{}\n", ToJson({.step = room.step(),
                             .entity = entity.id,
                             .kind = entity.kind->name,
                             .self = entity.player != kNoPlayer,
                             .layer = change.layer == 0 ? std::string_view() : machine.name,
                             .state = machine.states[change.playback.state].name,
                             .clip = clip ? behaviour.clips[*clip].name : std::string_view(),
                             .since = change.playback.since,
                             .feet = {entity.body.feet.x, entity.body.feet.y, entity.height()},
                             .hp = entity.hp,
                             .why = why}));
}

}  // namespace

int Simulate(const std::shared_ptr<const Game>& game, const SimulateOptions& options) {
  Script script = options.script.empty() ? Script() : Script::Load(options.script);
  script.Bind(NamesOf(game->buttons));
  const uint32_t steps = options.seconds ? ToSteps(*options.seconds)
                                         : script.last_step() + ToSteps(kSecondsAfterScript);
  Room room(game, RoomSeed(options.seed, "room-1"));
  Explainer explainer(room);
  if (options.explain) room.set_witness(&explainer);
  const PlayerId player = room.AddPlayer("");
  Controls controls;
  // The first step makes the entities, and the script's time starts after it.
  for (uint32_t step = 0; step <= steps; ++step) {
    if (step > 0) script.Play(step - 1, controls);
    room.SetInput(player, controls.TakeFrame(), 0);
    room.Step();
    for (size_t i = 0; i < room.changes().size(); ++i) {
      const Change& change = room.changes()[i];
      if (change.type == Change::Type::kPlayback && !change.retimed)
        PrintEntry(room, change, explainer.Take(i));
    }
  }
  return 0;
}

}  // namespace statecraft
