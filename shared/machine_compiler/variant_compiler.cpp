#include "shared/machine_compiler/variant_compiler.h"

#include "shared/base/format.h"
#include "shared/expression_compiler/parser.h"
#include "shared/machine_compiler/arguments.h"

namespace statecraft {
namespace {

constexpr size_t kMostVariants = 256;
constexpr size_t kMostEvents = 64;
constexpr size_t kMostPoints = 32;
constexpr size_t kMostAnimations = 8192;

void ReadBlendTree(const Field& field, const ClipLibrary& clips, MachineScope& scope,
                   Variant& variant, Animation& animation) {
  const std::vector<Parameter>& parameters = scope.behaviour.parameters;
  Table table(field);
  variant.blend_by = table["by"].Required().Choice("parameter", NamesOf(parameters));
  if (variant.blend_by) {
    const Parameter& parameter = parameters[*variant.blend_by];
    if (parameter.type != Parameter::Type::kFloat) table["by"].Expected("a float parameter");
    animation.ease = parameter.ease;
  }
  for (const Field& member : table["clips"].Members()) {
    Animation::Point point = clips.Find(member.name(), member).point;
    point.at = static_cast<float>(member.Number(0));
    animation.points.push_back(point);
  }
  std::ranges::stable_sort(animation.points, {}, &Animation::Point::at);
  if (animation.points.size() < 2 || animation.points.size() > kMostPoints ||
      std::ranges::adjacent_find(animation.points, {}, &Animation::Point::at) !=
          animation.points.end()) {
    table["clips"].Expected(
        Format("2 to {} clips at different values, such as {{ Idle = 0, Run = 6 }}", kMostPoints));
  }
  table.Finish();
}

// A point on the timeline, as a share of the clip.
double ReadPoint(const Field& field, const Animation& animation, double fallback) {
  const std::optional<ClipTime> time = field.Time();
  if (!time) return fallback;
  if (time->is_share && animation.points.empty()) {
    field.Error("this state has no clip to take a share of; give a time such as \"0.2s\"");
  }
  if (!time->is_share && time->amount > 0 && animation.points.size() > 1) {
    field.Error("a blend tree has no fixed length; give a share such as \"50%\"");
  }
  const double seconds = animation.SecondsAt(0);
  const double share = time->ShareOf(seconds);
  if (share > 1 + kPhaseSlack && !animation.points.empty()) {
    field.Error(Format("'{}' is past the end of the clip, which lasts {}s", field.name(), seconds));
  }
  return share;
}

void ReadEvents(const Field& list, const Animation& animation, MachineScope& scope,
                Variant& variant) {
  const std::vector<Field> items = list.Items();
  if (items.size() > kMostEvents) return list.Expected(Format("at most {} events", kMostEvents));
  for (const Field& item : items) {
    Table table(item);
    TimelineEvent event{.at = ReadPoint(table["at"].Required(), animation, 0)};
    event.until = ReadPoint(table["until"], animation, event.at);
    if (event.until < event.at) table["until"].Error("'until' is before 'at'");
    const Field name = table["event"];
    const bool acts = table["do"] || !name;
    if (acts) event.action = CompileAction(table, scope, std::nullopt);
    if (acts && event.action == nullptr) continue;
    event.name = InternEvent(scope.behaviour, name.Text(table["do"].Text()));
    variant.events.push_back(event);
    table.Finish();
  }
  std::ranges::stable_sort(variant.events, {}, &TimelineEvent::at);
}

Variant ReadVariant(Table& table, const ClipLibrary& clips, MachineScope& scope) {
  Variant variant;
  Animation animation;
  bool one_shot = false;
  if (const Field clip = table["clip"]) {
    const std::string name = clip.Text();
    const ClipLibrary::Entry entry = clip.Is(Node::Type::kText)
                                         ? clips.Find(name, clip)
                                         : ClipLibrary::Entry{{.length_ms = 1000}};
    animation.points = {entry.point};
    one_shot = entry.one_shot;
    if (table["blend_tree"]) clip.Error("a state has a clip or a blend_tree, not both");
  } else if (const Field tree = table["blend_tree"]) {
    ReadBlendTree(tree, clips, scope, variant, animation);
  }
  animation.loop = table["loop"].Flag(!one_shot) && !animation.points.empty();
  variant.speed = ReadExpression(table["speed"], ValueType::kNumber, scope).value_or(Expression(1));
  if (variant.speed.is_constant() && variant.speed.constant() < 0) {
    table["speed"].Expected("0 or more (reverse the tag in the sheet to play it backwards)");
  }
  ReadEvents(table["events"], animation, scope, variant);

  std::vector<Animation>& animations = scope.behaviour.animations;
  variant.animation = std::ranges::find(animations, animation) - animations.begin();
  if (variant.animation == kMostAnimations) {
    table.field().Error(Format("a kind has at most {} animations", kMostAnimations));
    variant.animation = 0;
  } else if (variant.animation == animations.size()) {
    animations.push_back(std::move(animation));
  }
  return variant;
}

}  // namespace

void CompileVariants(Table& table, const ClipLibrary& clips, MachineScope& scope, State& state) {
  state.variants = {ReadVariant(table, clips, scope)};
  const Field select = table["select"];
  const Field list = table["variants"];
  if (!state.innermost() || select || list) {
    for (const std::string_view key : {"clip", "blend_tree", "events", "speed", "loop"}) {
      if (!table[key]) continue;
      table[key].Error(Format("'{}' belongs {}", key,
                              state.innermost() ? "in each variant" : "on an innermost state"));
    }
  }
  if (!select && !list) return;
  const std::vector<Field> items = list.Items();
  if (items.empty() || items.size() > kMostVariants || !state.innermost()) {
    return list.Expected(Format("1 to {} tables, on an innermost state", kMostVariants));
  }
  state.select =
      ReadExpression(select.Required(), ValueType::kNumber, scope).value_or(Expression());
  state.variants.clear();
  for (const Field& item : items) {
    Table variant(item);
    state.variants.push_back(ReadVariant(variant, clips, scope));
    variant.Finish();
  }
}

}  // namespace statecraft
