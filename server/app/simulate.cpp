
#include <deque>
#include <map>

#include "server/app/commands.h"
#include "server/simulation/simulation.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/input_script/input_script.h"
#include "shared/machine/transition_explainer.h"
#include "shared/trace/trace.h"

namespace statecraft {
namespace {

constexpr double kSecondsAfterScript = 5;

auto ChangedParameters(const Entity& entity) {
  decltype(TraceLine::params) changed;
  for (const uint16_t index : entity.kind->shared) {
    const Parameter& it = entity.behaviour->parameters[index];
    if (it.type != Parameter::Type::kCooldown &&
        entity.values[it.slot] != entity.behaviour->initial_values[it.slot])
      changed.emplace_back(it.name, entity.values[it.slot]);
  }
  return changed;
}

void PrintEntry(const Simulation& room, const Change& change, std::string_view why) {
  const Entity& entity = room.entities()[change.slot];
  const Behaviour& behaviour = *entity.behaviour;
  const Machine& machine = behaviour.layers[change.layer];
  const std::optional<size_t> clip = behaviour.animations[change.playback.animation].MainClip(
      change.playback.value, entity.facing);
  Print("{}\n", ToJson({.step = room.step(),
                        .entity = entity.id,
                        .kind = entity.kind->name,
                        .self = entity.player != kNoPlayer,
                        .layer = change.layer == 0 ? std::string_view() : machine.name,
                        .state = machine.states[change.playback.state].name,
                        .clip = clip ? behaviour.clips[*clip].name : std::string_view(),
                        .since = change.playback.since,
                        .feet = {entity.body.feet.x, entity.body.feet.y, entity.height()},
                        .hp = entity.hp,
                        .score = entity.score,
                        .team = room.game().teams[entity.team],
                        .name = entity.player != kNoPlayer ? room.NameOf(entity.player)
                                                           : std::string_view(),
                        .params = ChangedParameters(entity),
                        .why = why}));
}

// After the trace so far, as both may go to one pipe.
void Tell(const Simulation& room, const std::string& text) {
  static_cast<void>(std::fflush(stdout));
  Print(stderr, "step {}: {}\n", room.step(), text);
}

struct Actor {
  InputScript script;
  PlayerId id = kNoPlayer;
  Controls controls;
};

}  // namespace

int Simulate(const std::shared_ptr<const Game>& game, const SimulateOptions& options) {
  Simulation room(game, RoomSeed(options.seed, "room-1"));
  if (options.scripts.size() > game->room_size)
    throw std::runtime_error(
        Format("there are more scripts than the room's {} seats", game->room_size));
  std::vector<Actor> actors(std::max<size_t>(options.scripts.size(), 1));
  uint32_t last_step = 0;
  for (size_t i = 0; i < actors.size(); ++i) {
    if (i < options.scripts.size()) actors[i].script = InputScript::Load(options.scripts[i]);
    actors[i].script.Bind(NamesOf(game->buttons));
    actors[i].id = room.seats().Add(Format("player{}", i + 1));
    last_step = std::max(last_step, actors[i].script.last_step());
  }
  const uint32_t steps =
      options.seconds ? ToSteps(*options.seconds) : last_step + ToSteps(kSecondsAfterScript);
  // By entity and layer, for the step in progress.
  std::map<std::pair<uint32_t, size_t>, std::deque<std::string>> reasons;
  TransitionExplainer explainer(
      [&](const Agent& agent, size_t layer, const State& /*state*/, std::string why) {
        reasons[{agent.id, layer}].push_back(std::move(why));
      });
  if (options.explain) room.set_observer(&explainer);
  // The first step makes the entities, and the script's time starts after it.
  for (uint32_t step = 0; step <= steps; ++step) {
    for (auto& [script, id, controls] : actors) {
      if (step > 0) script.Play(step - 1, controls);
      room.SetInput(id, controls.TakeFrame(), 0);
      while (auto command = controls.TakeCommand())
        room.seats().AddCommand(id, {command->name, command->argument});
    }
    room.Step();
    for (const Change& change : room.changes()) {
      if (change.type != Change::Type::kPlayback || change.retimed) continue;
      std::deque<std::string>& why = reasons[{room.entities()[change.slot].id, change.layer}];
      PrintEntry(room, change, why.empty() ? "" : why.front());
      if (!why.empty()) why.pop_front();
    }
    reasons.clear();
    for (const std::string& text : room.announcements()) Tell(room, text);
    for (const auto& [to, name, value] : room.messages())
      Tell(room, Format("to {}: {}", room.NameOf(to),
                        name.empty() ? value.text() : name + " " + ToJson(value)));
    for (const ScriptNote& note : room.TakeScriptNotes()) Tell(room, Printable(note.text));
    for (const CommandResult& result : room.seats().command_results()) {
      if (!result.refusal.empty())
        Tell(room, Format("'{}' was refused: {}", Printable(result.command), result.refusal));
    }
  }
  return 0;
}

}  // namespace statecraft
