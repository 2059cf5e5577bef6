#include "server/replication/rules.h"

#include "proto/rules.pb.h"

namespace statecraft {

namespace {

// Half of what a manifest can be.
constexpr size_t kLargestRules = 8 << 20;

void Put(const std::optional<Vec2>& vector, google::protobuf::RepeatedField<float>& numbers) {
  if (!vector) return;
  numbers.Add(vector->x);
  numbers.Add(vector->y);
}

void PutSolid(const Solid& solid, wire::Rules& rules) {
  const Box bounds = BoundsOf(solid.outline);
  const bool box = solid.outline == Solid::CornersOf(bounds);
  const bool low = solid.height != kFullHeight;
  rules.add_solids((box ? 0 : solid.outline.size() << 3) | (low ? 4 : 0) |
                   std::to_underlying(solid.type));
  if (low) rules.add_solid_numbers(solid.height);
  for (const Vec2 corner : box ? std::vector{bounds.low, bounds.high} : solid.outline)
    Put(corner, *rules.mutable_solid_numbers());
}

void PutNode(const Node& node, wire::KindRules& kind) {
  wire::KindRules::Node& it = *kind.add_nodes();
  it.set_type(std::to_underlying(node.type));
  it.set_name(node.name);
  it.set_number(node.number);
  it.set_text(node.text);
  it.set_children(node.children.size());
  for (const Node& child : node.children) PutNode(child, kind);
}

void PutKind(const Kind& kind, wire::KindRules& out) {
  out.set_body(std::to_underlying(kind.mover.type));
  out.set_one_way(kind.one_way);
  if (!kind.prediction || !kind.prediction->machines) return;
  out.set_gravity(kind.mover.gravity);
  out.set_max_fall_speed(kind.mover.max_fall_speed);
  out.set_step_height(kind.mover.step_height);
  out.set_corner_ease(kind.mover.corner_ease);
  out.set_coyote_steps(kind.coyote_steps);
  Put(kind.turn, *out.mutable_turn());
  for (const Probe& probe : kind.probes) {
    wire::KindRules::Probe& it = *out.add_probes();
    it.set_name(probe.name);
    Put(probe.offset, *it.mutable_offset());
    Put(probe.size, *it.mutable_size());
    Put(probe.ray, *it.mutable_ray());
  }
  for (const SheetClip& clip : kind.sheet.clips) out.add_one_shot(clip.one_shot);
  PutNode(*kind.prediction->machines, out);
  out.mutable_slots()->Add(kind.prediction->slots.begin(), kind.prediction->slots.end());
  out.set_told(kind.prediction->told.size());
}

}  // namespace

std::string EncodeRules(const Game& game, const Map& map) {
  if (!game.predict) return {};
  wire::Rules rules;
  rules.set_dead_zone(game.dead_zone);
  for (const Button& button : game.buttons) rules.add_buffer_steps(button.buffer_steps);
  Put(map.level->limits().low, *rules.mutable_limits());
  Put(map.level->limits().high, *rules.mutable_limits());
  for (const Solid& solid : map.level->inner_solids()) PutSolid(solid, rules);
  for (const Kind& kind : game.kinds) PutKind(kind, *rules.add_kinds());
  return rules.ByteSizeLong() <= kLargestRules ? rules.SerializeAsString() : "";
}

}  // namespace statecraft
