#include "shared/machine_compiler/transition_compiler.h"

#include <filesystem>

#include "shared/base/format.h"
#include "shared/expression_compiler/parser.h"

namespace statecraft {
namespace {

constexpr size_t kMostTransitions = 8192;

std::string TextOf(ClipTime time) {
  return time.is_share ? Format("{:g}%", time.amount * 100) : Format("{:g}s", time.amount);
}

std::string Label(const Transition& it) {
  std::vector<std::string> parts;
  if (it.after) {
    parts.push_back("after " + it.after->least.text() +
                    (it.after->random ? " to " + it.after->most.text() : ""));
  }
  if (it.exit_time) parts.push_back("at " + TextOf(*it.exit_time));
  if (it.window) {
    parts.push_back(Format("from {} to {}", TextOf(it.window->first), TextOf(it.window->second)));
  }
  if (it.when) parts.push_back("when " + it.when->text());
  return Join(parts, ", ");
}

std::optional<std::pair<ClipTime, ClipTime>> ReadWindow(const Field& field) {
  if (!field) return std::nullopt;
  const std::vector<Field> ends = field.Items();
  if (ends.size() != 2) {
    field.Expected(R"(a start and an end, such as ["40%", "90%"])");
    return std::nullopt;
  }
  const std::optional<ClipTime> start = ends[0].Time();
  const std::optional<ClipTime> end = ends[1].Time();
  if (!start || !end) return std::nullopt;
  if (start->is_share == end->is_share && end->amount < start->amount) {
    field.Error("the window ends before it starts");
  }
  return std::pair(*start, *end);
}

// A share of a clip means nothing in a state that plays none.
void CheckShares(const Transition& it, Table& table, const Behaviour& behaviour) {
  if (!it.from) return;
  const State& state = behaviour.layers[it.layer].states[*it.from];
  if (!state.innermost() || !behaviour.animations[state.variants[0].animation].points.empty())
    return;
  if ((it.exit_time && it.exit_time->is_share) || (it.window && it.window->second.is_share)) {
    table.field().Error(Format(
        "'{}' has no clip to take a share of; give it one, or use after = \"0.5s\"", state.name));
  }
}

}  // namespace

std::vector<const Transition*> CompileTransitions(const Field& list, std::optional<uint16_t> from,
                                                  Scope& scope, std::vector<Place>& places) {
  std::vector<const Transition*> compiled;
  std::deque<Transition>& all = scope.behaviour.transitions;
  for (const Field& item : list.Items()) {
    if (!item.Is(Node::Type::kTable)) {
      item.Expected(R"(a list of transitions, such as [{ to = "idle", after = "1s" }])");
      continue;
    }
    if (all.size() == kMostTransitions) {
      item.Error(Format("a kind has at most {} transitions", kMostTransitions));
      break;
    }
    Table table(item);
    Transition it{.index = static_cast<uint16_t>(all.size()),
                  .layer = scope.layer,
                  .from = from,
                  .to = scope.ReadState(table["to"].Required(), from).value_or(0),
                  .when = ReadExpression(table["when"], ValueType::kBool, scope),
                  .after = ReadDelay(table["after"], scope),
                  .entered = scope.entered,
                  .exit_time = table["exit_time"].Time(),
                  .window = ReadWindow(table["window"]),
                  .blend = table["blend"].Time().value_or(ClipTime{}),
                  .offset = table["offset"].Time().value_or(ClipTime{}),
                  .restart = table["restart"].Flag(false),
                  .keep_phase = table["keep_phase"].Flag(false)};
    if (it.after && (it.after->random || !it.after->least.is_constant())) {
      it.deadline = scope.NewSlot(item);
    }
    const bool unconditional =
        !table["when"] && !table["after"] && !table["exit_time"] && !table["window"];
    if (unconditional && table.Rest().empty()) {
      item.Error(
          "a transition needs 'when', 'after' or 'exit_time'; for always, write when = true");
    }
    if (it.keep_phase && table["offset"]) item.Error("give keep_phase or offset, not both");
    CheckShares(it, table, scope.behaviour);
    table.Finish();
    it.label = Label(it);
    it.source = Format("{}:{}", std::filesystem::path(*item.place().file).filename().string(),
                       item.place().line);
    places.push_back(item.place());
    compiled.push_back(&all.emplace_back(std::move(it)));
  }
  return compiled;
}

}  // namespace statecraft
