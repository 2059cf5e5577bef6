#include "shared/expression_compiler/scope.h"

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

Slot Scope::NewSlot(const Field& where, double initial) {
  constexpr size_t kMostSlots = 4096;
  std::vector<double>& values = behaviour.initial_values;
  if (values.size() == kMostSlots) {
    where.Error(Format("a kind has at most {} parameters, timers and tree nodes", kMostSlots));
    return 0;
  }
  values.push_back(initial);
  return values.size() - 1;
}

std::optional<uint16_t> Scope::FindState(size_t layer_index, std::string_view name,
                                         std::optional<uint16_t> near, std::string& error) const {
  const std::vector<State>& states = behaviour.layers[layer_index].states;
  const std::string folded = Fold(Trim(name));
  // How many parents a candidate shares with `near`; a whole path beats any of that.
  const auto closeness = [&](const State& state) -> ptrdiff_t {
    if (Fold(state.path) == folded) return PTRDIFF_MAX;
    if (!near) return 0;
    const auto parents = std::span(state.lineage).first(state.lineage.size() - 1);
    return std::ranges::mismatch(parents, states[*near].lineage).in1 - parents.begin();
  };
  const State* best = nullptr;
  const State* rival = nullptr;
  const auto [first, last] = state_index[layer_index].equal_range(folded);
  for (auto match = first; match != last; ++match) {
    const State& state = states[match->second];
    if (best == nullptr || closeness(state) > closeness(*best)) {
      best = &state;
      rival = nullptr;
    } else if (closeness(state) == closeness(*best)) {
      rival = &state;
    }
  }
  if (best != nullptr && rival == nullptr) return best->index();
  error = best == nullptr ? UnknownName("state", name, NamesOf(states))
                          : Format("'{}' could be '{}' or '{}'; give the whole path", name,
                                   best->path, rival->path);
  return std::nullopt;
}

std::optional<uint16_t> Scope::ReadState(const Field& field, std::optional<uint16_t> near) const {
  const std::string name = field.Text();
  if (!field.Is(Node::Type::kText)) return std::nullopt;
  std::string error;
  const std::optional<uint16_t> state = FindState(layer, name, near, error);
  if (!state) field.Error(error);
  return state;
}

}  // namespace statecraft
