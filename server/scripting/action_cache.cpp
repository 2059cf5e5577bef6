#include "server/scripting/action_cache.h"

#include <algorithm>

#include "shared/base/format.h"
#include "shared/data/values.h"

namespace statecraft {

namespace {

// An entity's scratch slots, from the first.
enum ScratchSlot : uint8_t {
  // The action that has the memory, from 1, and the last step in which that was running.
  kRunningAction,
  kRunningStep,
  kBeganStep,
  kFirstMemory,
  kFirstNumber = kFirstMemory + 4,
};

constexpr size_t kMostCompiled = 256;
constexpr int64_t kWorkToRun = 100;
constexpr int64_t kWorkToCompile = 900;

template <typename Number>
void AppendBytes(Number number, std::string& text) {
  text.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void Flatten(const Value& value, std::string& shape, std::vector<double>& numbers) {
  AppendBytes(value.type(), shape);
  if (value.type() == Value::Type::kNumber) return numbers.push_back(value.number());
  (shape += value.text()) += '\0';
  AppendBytes(value.is_scalar() ? value.number() : static_cast<double>(value.items().size()),
              shape);
  for (const std::string& key : value.keys()) (shape += key) += '\0';
  for (const Value& item : value.items()) Flatten(item, shape, numbers);
}

// In the order of Flatten.
void ListNumbers(const Node& node, std::vector<const Node*>& numbers) {
  if (node.type == Node::Type::kNumber) numbers.push_back(&node);
  for (const Node& child : node.children) ListNumbers(child, numbers);
}

}  // namespace

void RequireFeature(const Kind& kind, Feature feature) {
  const auto* prepared = std::ranges::find(kPreparedFeatures, feature);
  if (prepared == kPreparedFeatures.end() || kind.scripts->features.contains(feature)) return;
  throw ScriptError(Format(R"(for this, kinds/{}.toml must say needs = ["{}"])", kind.name,
                           PreparedFeatureNames()[prepared - kPreparedFeatures.begin()]));
}

Status ActionCache::Run(Sandbox& sandbox, Entity& self, size_t action, const Value& keys) {
  sandbox.Charge(kWorkToRun);
  const Compiled& compiled = Find(sandbox, *self.kind, action, keys);
  for (const auto& [number, slot] : compiled.lifted) self.values[slot] = numbers_[number];
  const std::span scratch = std::span(self.values).subspan(self.kind->scripts->first_scratch);
  const double now = self.step();
  const auto running = static_cast<double>(action + 1);
  // One that is asked for step after step goes on, as it would in a state.
  const bool goes_on =
      compiled.has_memory && scratch[kRunningAction] == running && scratch[kRunningStep] + 1 >= now;
  scratch[kBeganStep] = goes_on ? now - 1 : now;
  if (compiled.has_memory) {
    if (!goes_on) std::ranges::fill(scratch.subspan(kFirstMemory, kFirstNumber - kFirstMemory), 0);
    scratch[kRunningAction] = running;
    scratch[kRunningStep] = now;
  }
  return compiled.run(self);
}

const ActionCache::Compiled& ActionCache::Find(Sandbox& sandbox, const Kind& kind, size_t action,
                                               const Value& keys) {
  shape_.clear();
  numbers_.clear();
  AppendBytes(kind.index, shape_);
  AppendBytes(action, shape_);
  Flatten(keys, shape_, numbers_);
  const auto key_with = [&](const std::vector<std::pair<size_t, Slot>>& lifted) {
    std::string key = shape_;
    for (size_t i = 0; i < numbers_.size(); ++i) {
      if (!std::ranges::contains(lifted, i, &std::pair<size_t, Slot>::first))
        AppendBytes(numbers_[i], key);
    }
    return key;
  };
  if (const auto shape = shapes_.find(shape_); shape != shapes_.end()) {
    if (const auto found = compiled_.find(key_with(shape->second)); found != compiled_.end())
      return found->second;
  }
  sandbox.Charge(kWorkToCompile);
  MakeRoom();
  Compiled compiled = Compile(kind, action, keys);
  const std::string key = key_with(shapes_[shape_] = compiled.lifted);
  return compiled_.try_emplace(key, std::move(compiled)).first->second;
}

void ActionCache::MakeRoom() {
  std::erase_if(retired_,
                [&](const auto& it) { return it.first + 2 * kStepsPerSnapshot < world_.step(); });
  if (compiled_.size() < kMostCompiled) return;
  retired_.emplace_back(world_.step(), std::exchange(compiled_, {}));
  shapes_.clear();
}

Behaviour& ActionCache::StandInFor(const Kind& kind) {
  const auto [entry, is_new] = stand_ins_.try_emplace(kind.index);
  Behaviour& behaviour = entry->second;
  if (is_new) behaviour.parameters = kind.behaviour.parameters;
  behaviour.events = kind.behaviour.events;
  behaviour.initial_values.resize(kind.scripts->first_scratch + kFirstMemory);
  return behaviour;
}

ActionCache::Compiled ActionCache::Compile(const Kind& kind, size_t action, const Value& keys) {
  Problems problems;
  const Node node = NodeOf(keys, "", problems.StartOf(""));
  std::vector<const Node*> numbers;
  ListNumbers(node, numbers);

  if (names_.empty()) names_ = scripts_.names;
  for (const auto& [sort, names] : kind.scripts->names) names_[sort] = names;
  Behaviour& behaviour = StandInFor(kind);
  SharedNames shared_names;
  Scope scope{scripts_.vocabulary.senses(), behaviour, shared_names, std::exchange(names_, {})};
  scope.behaviour_of = [this](size_t index) -> const Behaviour& {
    return world_.game().kinds[index].behaviour;
  };
  const Slot first = kind.scripts->first_scratch;
  Compiled compiled;
  scope.lift = [&](const Node& number) -> std::optional<Slot> {
    const size_t offset = kFirstNumber + compiled.lifted.size();
    if (offset == KindScripts::kScratchSlots) return std::nullopt;
    return compiled.lifted
        .emplace_back(std::ranges::find(numbers, &number) - numbers.begin(), first + offset)
        .second;
  };

  const Vocabulary::ActionEntry& entry = scripts_.vocabulary.actions()[action];
  Table table(Field(node, problems));
  Action unused;
  Arguments arguments(table, scope, unused, first + kBeganStep);
  compiled.run = entry.make(arguments);
  table.Finish();
  names_ = std::move(scope.names);

  const size_t memory = behaviour.initial_values.size() - first - kFirstMemory;
  compiled.has_memory = memory > 0;
  if (problems.errors() > 0)
    throw ScriptError(Format("in '{}': {}", entry.name,
                             problems.Lines()[0].substr(std::string_view(":1: ").size())));
  if (memory > kFirstNumber - kFirstMemory)
    throw ScriptError(
        Format("'{}' remembers too much for a script; run it from a state", entry.name));
  if (behaviour.events.size() > kind.behaviour.events.size())
    throw ScriptError(Format(R"(for this, kinds/{}.toml must say emits = ["{}"])", kind.name,
                             behaviour.events.back()));
  for (const Feature feature : scope.needs) RequireFeature(kind, feature);
  return compiled;
}

}  // namespace statecraft
