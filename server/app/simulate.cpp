#include <fmt/core.h>

#include <deque>
#include <map>

#include "server/app/commands.h"
#include "server/behaviour/reasons.h"
#include "server/behaviour/scope.h"
#include "server/host/commons.h"
#include "shared/base/text.h"
#include "shared/script/script.h"
#include "shared/script/trace.h"

namespace statecraft {
namespace {

constexpr double kSecondsAfterScript = 5;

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
  // By entity and layer, for the step in progress.
  std::map<std::pair<uint32_t, size_t>, std::deque<std::string>> reasons;
  Reasons explainer([&](const Agent& agent, size_t layer, const State& /*state*/, std::string why) {
    reasons[{agent.id, layer}].push_back(std::move(why));
  });
  if (options.explain) room.set_witness(&explainer);
  const PlayerId player = room.AddPlayer("player");
  Controls controls;
  // The first step makes the entities, and the script's time starts after it.
  for (uint32_t step = 0; step <= steps; ++step) {
    if (step > 0) script.Play(step - 1, controls);
    room.SetInput(player, controls.TakeFrame(), 0);
    while (auto command = controls.TakeCommand())
      room.AddCommand(player, {command->name, command->argument});
    room.Step();
    for (const Change& change : room.changes()) {
      if (change.type != Change::Type::kPlayback || change.retimed) continue;
      std::deque<std::string>& why = reasons[{room.entities()[change.slot].id, change.layer}];
      PrintEntry(room, change, why.empty() ? "" : why.front());
      if (!why.empty()) why.pop_front();
    }
    reasons.clear();
    for (const std::string& text : room.announcements())
      fmt::print(stderr, "step {}: {}\n", room.step(), text);
    for (const Ruling& ruling : room.rulings()) {
      if (!ruling.refusal.empty())
        fmt::print(stderr, "step {}: '{}' was refused: {}\n", room.step(),
                   Printable(ruling.command), ruling.refusal);
    }
  }
  return 0;
}

}  // namespace statecraft
