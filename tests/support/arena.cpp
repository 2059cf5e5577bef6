#include "tests/support/arena.h"

#include "shared/base/text.h"
#include "shared/expression_compiler/scope.h"
#include "shared/machine/timeline.h"

namespace statecraft {

std::string StateName(const Entity& entity, size_t layer) { return StateIn(entity, layer).name; }

const Kind& KindNamed(const Game& game, std::string_view name) {
  return game.kinds[FindName(NamesOf(game.kinds), name).value()];
}

Entity& FirstOf(Simulation& room, std::string_view kind) {
  for (const uint32_t slot : room.present()) {
    const Entity& entity = room.entities()[slot];
    if (entity.kind->name == kind) return *room.Find(entity.ref());
  }
  throw std::runtime_error("the room has no " + std::string(kind));
}

Arena::Arena(std::shared_ptr<const Game> game, uint64_t seed)
    : room_(std::move(game), seed), player_(room_.seats().Add("tester")) {
  room_.set_observer(this);
  Step();
}

void Arena::Step(int steps) {
  for (int i = 0; i < steps; ++i) {
    room_.SetInput(player_, controls_.TakeFrame(), view_gap_);
    changes_noted_ = 0;
    room_.Step();
    NoteEvents();
  }
}

std::string Arena::Command(const std::string& name, const std::string& argument) {
  room_.seats().AddCommand(player_, {name, argument});
  Step();
  return room_.seats().command_results().front().refusal;
}

int Arena::StepUntil(const std::function<bool()>& done, int most) {
  for (int steps = 0; steps <= most; ++steps) {
    if (done()) return steps;
    Step();
  }
  return -1;
}

int Arena::StepUntilState(std::string_view kind, std::string_view state, int most) {
  return StepUntil([&] { return StateName((*this)[kind]) == state; }, most);
}

Entity& Arena::Spawn(std::string_view kind, Vec2 feet, Vec2 velocity) {
  room_.Add({.kind = &KindNamed(room_.game(), kind), .feet = feet}, velocity);
  Step();
  const auto is_it = [&](const Change& change) {
    return change.type == Change::Type::kSpawned &&
           room_.entities()[change.slot].kind->name == kind;
  };
  return *room_.Find(room_.entities()[std::ranges::find_if(room_.changes(), is_it)->slot].ref());
}

std::string Arena::TakeTrace(const std::string& kind) { return std::exchange(traces_[kind], {}); }

void Arena::OnEnter(const Agent& agent, size_t /*layer*/, const State& state) {
  NoteEvents();
  Note(agent, "+" + state.name);
}

void Arena::OnExit(const Agent& agent, size_t /*layer*/, const State& state) {
  NoteEvents();
  Note(agent, "-" + state.name);
}

void Arena::Note(const Agent& agent, const std::string& word) {
  std::string& trace = traces_[static_cast<const Entity&>(agent).kind->name];
  trace += (trace.empty() ? "" : " ") + word;
}

void Arena::NoteEvents() {
  for (; changes_noted_ < room_.changes().size(); ++changes_noted_) {
    const Change& change = room_.changes()[changes_noted_];
    const Entity& entity = room_.entities()[change.slot];
    if (change.type == Change::Type::kEvent)
      Note(entity, "!" + entity.behaviour->events[change.event]);
  }
}

size_t Arena::ButtonIndex(std::string_view button) const {
  return FindName(NamesOf(room_.game().buttons), button).value();
}

}  // namespace statecraft
