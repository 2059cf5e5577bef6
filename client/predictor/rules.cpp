#include "client/predictor/rules.h"

#include <stdexcept>

#include "proto/rules.pb.h"
#include "shared/machine_compiler/machine_compiler.h"
#include "shared/machine_compiler/parameters.h"
#include "shared/prediction/client_words.h"
#include "shared/protocol/records.h"
#include "shared/transport/packet.h"

namespace statecraft {

namespace {

using Numbers = google::protobuf::RepeatedField<float>;

// Each is above what a game's files can make.
constexpr float kFurthest = 1e6;
constexpr float kWidestLevel = 8300;
constexpr int kMostNodes = 1 << 19;
constexpr int kMostProbes = 1 << 16;

void Expect(bool sound, std::string_view what) {
  if (!sound) throw std::runtime_error("the server's rules have a wrong " + std::string(what));
}

float Bounded(float value, float least, float most) {
  Expect(value >= least && value <= most, "number");
  return value;
}

Vec2 TakePoint(const Numbers& numbers, int& next) {
  Expect(next + 2 <= numbers.size(), "number of numbers");
  next += 2;
  return {Bounded(numbers[next - 2], -kFurthest, kFurthest),
          Bounded(numbers[next - 1], -kFurthest, kFurthest)};
}

std::optional<Vec2> VectorIn(const Numbers& numbers) {
  int next = 0;
  return numbers.empty() ? std::nullopt : std::optional(TakePoint(numbers, next));
}

std::unique_ptr<const Level> ReadLevel(const wire::Rules& source) {
  int next = 0;
  const Box limits{TakePoint(source.limits(), next), TakePoint(source.limits(), next)};
  Expect(Box{{1, 1}, {kWidestLevel, kWidestLevel}}.Contains(limits.Size()), "size of map");
  const Numbers& numbers = source.solid_numbers();
  std::vector<Solid> solids;
  next = 0;
  for (const uint32_t code : source.solids()) {
    const uint32_t corners = code >> 3;
    Expect(
        (code & 3) != 3 && corners != 1 && corners <= Solid::kMostCorners && next < numbers.size(),
        "solid");
    Solid& solid = solids.emplace_back(Solid{.type = static_cast<Solid::Type>(code & 3)});
    if ((code & 4) != 0) solid.height = Bounded(numbers[next++], 0, kFurthest);
    if (corners == 0)
      solid.outline = Solid::CornersOf({TakePoint(numbers, next), TakePoint(numbers, next)});
    while (solid.outline.size() < corners) solid.outline.push_back(TakePoint(numbers, next));
  }
  return std::make_unique<const Level>(limits, std::move(solids));
}

Node ReadNode(const wire::KindRules& source, int& next, size_t depth, Place place) {
  Expect(next < source.nodes_size() && depth <= kDeepestNode, "tree");
  const wire::KindRules::Node& it = source.nodes(next++);
  Expect(it.type() <= std::to_underlying(Node::Type::kTable) && std::isfinite(it.number()),
         "value");
  Node node{static_cast<Node::Type>(it.type()),
            place,
            it.name(),
            Fold(it.name()),
            it.number(),
            it.text()};
  for (uint32_t left = it.children(); left > 0; --left)
    node.children.push_back(ReadNode(source, next, depth + 1, place));
  return node;
}

void ReadDefinition(const wire::KindRules& source, bool top_down, CharacterDefinition& out) {
  out.mover = {.type = static_cast<MoverDefinition::Type>(source.body()),
               .top_down = top_down,
               .gravity = Bounded(source.gravity(), 0, 1000),
               .max_fall_speed = Bounded(source.max_fall_speed(), 0, kTopSpeed),
               .step_height = Bounded(source.step_height(), 0, 100),
               .corner_ease = Bounded(source.corner_ease(), 0, 100)};
  out.coyote_steps = source.coyote_steps();
  out.turn = VectorIn(source.turn());
  Expect(source.probes_size() <= kMostProbes, "number of probes");
  for (const wire::KindRules::Probe& probe : source.probes())
    out.probes.push_back({VectorIn(probe.offset()).value_or(Vec2{}), VectorIn(probe.size()),
                          VectorIn(probe.ray()), probe.name()});
}

void CompileKind(const wire::KindRules& source, const Catalog& catalog, const Catalog::Kind& kind,
                 PredictedKind& out) {
  Expect(source.nodes_size() <= kMostNodes && source.told() <= kMostOwnWords &&
             std::cmp_less_equal(source.one_shot_size(), kind.clips.size()),
         "size of kind");
  out.told = source.told();
  Problems problems;
  int next = 0;
  const Node root = ReadNode(source, next, 0, problems.StartOf(kind.name));
  std::vector<SheetClip> tags;
  for (const bool one_shot : source.one_shot()) {
    const Catalog::Clip& clip = kind.clips[tags.size()];
    tags.push_back({.name = clip.name, .frame_ms = clip.frame_ms, .one_shot = one_shot});
  }
  SharedNames shared_names;
  MachineScope scope{{ClientWords().senses(), out.behaviour, shared_names}, ClientWords()};
  scope.names = {{"button", catalog.buttons}, {"probe", NamesOf(out.probes)}};
  for (size_t index = 0; index < out.told; ++index)
    scope.names[StandIns::kToldSort].push_back(std::to_string(index));
  Table table(Field(root, problems));
  CompileParameters(table, scope);
  CompileMachines(table, ClipLibrary(table, tags, false, out.behaviour), scope);
  // A tree trusts its memory, which here the server could set.
  Expect(
      problems.errors() == 0 && out.behaviour.trees.empty() && shared_names.group_queries.empty(),
      "machine");
  out.reshapes = scope.needs.contains(Feature::kResizing);
}

// What it predicts is drawn by the catalog, so the two must agree.
void Link(const wire::KindRules& source, const Catalog::Kind& kind, PredictedKind& out) {
  const Behaviour& behaviour = out.behaviour;
  const auto alike = [](const Machine& a, const Catalog::Layer& b) {
    return a.states.size() == b.states.size();
  };
  Expect(behaviour.animations == kind.animations &&
             std::ranges::equal(behaviour.layers, kind.layers, alike),
         "machine");
  for (const std::string& event : behaviour.events) {
    const std::optional<size_t> index = FindName(kind.events, Printable(event));
    Expect(index.has_value(), "event");
    out.events.push_back(index.value_or(0));
  }
  for (size_t index = kBuiltInValues; index < kind.values.size(); ++index) {
    if (const Parameter* parameter = behaviour.FindParameter(kind.values[index].name))
      out.shared.emplace_back(parameter, index);
  }
  for (const uint32_t slot : source.slots()) {
    Expect(slot < behaviour.initial_values.size() && out.slots.size() < kMostOwnWords, "slot");
    out.slots.push_back(slot);
  }
}

}  // namespace

Rules::Rules(const Catalog& catalog) : catalog_(catalog), source_(std::make_unique<wire::Rules>()) {
  Expect(Parse(AsBytes(catalog.rules), *source_), "encoding");
  Expect(std::cmp_equal(source_->kinds_size(), catalog.kinds.size()) &&
             std::cmp_equal(source_->buffer_steps_size(), catalog.buttons.size()),
         "number of kinds or buttons");
  level_ = ReadLevel(*source_);
  dead_zone_ = Bounded(source_->dead_zone(), 0, 1);
  for (const uint32_t steps : source_->buffer_steps()) buttons_.push_back({.buffer_steps = steps});
  for (const wire::KindRules& kind : source_->kinds()) {
    Expect(kind.body() <= std::to_underlying(MoverDefinition::Type::kBall), "body");
    bodies_.push_back({static_cast<MoverDefinition::Type>(kind.body()), kind.one_way()});
  }
}

Rules::~Rules() = default;

const PredictedKind* Rules::Find(const Catalog::Kind& kind) {
  if (std::exchange(compiled_for_, &kind) == &kind) return compiled_.get();
  const wire::KindRules& source = source_->kinds(static_cast<int>(&kind - catalog_.kinds.data()));
  compiled_ = std::make_unique<PredictedKind>();
  try {
    ReadDefinition(source, catalog_.top_down, *compiled_);
    CompileKind(source, catalog_, kind, *compiled_);
    Link(source, kind, *compiled_);
  } catch (const std::runtime_error&) {
    // A newer server may have words that this client lacks. It can still play, unpredicted.
    compiled_.reset();
  }
  return compiled_.get();
}

}  // namespace statecraft
