#include "client/predictor/stage.h"

#include "client/replica/pose.h"
#include "shared/character/body_changes.h"
#include "shared/machine/runner.h"

namespace statecraft {

namespace {

using Type = MoverDefinition::Type;

// Whatever is further off than this cannot be reached before the next snapshots, at any usual
// speed.
constexpr Vec2 kHorizon{32, 32};
constexpr size_t kMostMet = 256;

Vec2 FlatOf(const Position& position) {
  return Box{{-1e6, -1e6}, {1e6, 1e6}}.Clamp(
      {static_cast<float>(position[0]), static_cast<float>(position[1])});
}

}  // namespace

Stage::Stage(const Rules& rules) : rules_(rules), own_walls_(rules.level()) {
  set_walls(own_walls_);
  character_.clock = this;
}

bool Stage::RollBack(const Replica& replica, const RemoteEntity& own, const PredictedKind& kind,
                     Words words) {
  RollBackTo(replica.step());
  lost = false;
  kind_ = &kind;
  character_.behaviour = &kind.behaviour;
  character_.definition = &kind;
  character_.usual_size = Box{{0.05F, 0.05F}, {1e4, 1e4}}.Clamp(own.size);
  character_.values = kind.behaviour.initial_values;
  character_.body.gravity = kind.mover.gravity;
  character_.body.max_fall_speed = kind.mover.max_fall_speed;
  standing.told.resize(kind.told);
  if (!UnpackOwnState(words, {kind.slots, rules_.input().buttons.size()}, character_, input_,
                      standing))
    return false;
  for (size_t layer = 0; layer < own.layers.size(); ++layer) {
    layers_[layer] = own.layers[layer].latest();
    layers_[layer].current = character_.layers[layer].playback;
  }
  TakeSolids(replica, own);
  return true;
}

void Stage::TakeSolids(const Replica& replica, const RemoteEntity& own) {
  const Box horizon = character_.body.Bounds().Grown(kHorizon);
  obstacles_.clear();
  next_pieces_.clear();
  for (const auto& [slot, entity] : replica.entities()) {
    const Catalog::Kind& kind = *entity.kind;
    if (!kind.solid || entity.own || entity.gone_step != 0 ||
        (kind.max_hp > 0 && entity.HpAt(step()) <= 0))
      continue;
    const BodyPose pose = BodyAt(entity, step());
    Obstacle it{.id = entity.id,
                .body = rules_.BodyOf(kind),
                .mover = {.feet = FlatOf(pose.feet),
                          .z = pose.angle,
                          .shape = ShapeOf(pose.size, kind_->mover.top_down)}};
    const MoverDefinition sort{it.body.type};
    if (pose.passable || !it.mover.Bounds().Overlaps(horizon) ||
        (sort.collides() && !own.kind->solid))
      continue;
    if (it.body.type == Type::kFixed) {
      own_walls_.Put(it.id, it.mover.Bounds(),
                     it.body.one_way ? Solid::Type::kOneWay : Solid::Type::kWall);
      next_pieces_.push_back(it.id);
      continue;
    }
    it.sort = sort.collides() ? Nearby::Sort::kCharacter
              : sort.loose()  ? Nearby::Sort::kLoose
                              : Nearby::Sort::kUnyielding;
    if (it.sort == Nearby::Sort::kUnyielding) {
      // Over many steps, so that rounding does not count.
      constexpr uint32_t kSteps = 64;
      it.travel = (FlatOf(entity.FeetAt(step() + kSteps)) - it.mover.feet) * (1.0F / kSteps);
      // Its place is told only roughly, but its rider's exactly.
      if (it.id == standing.carrier)
        it.mover.feet.y = character_.body.feet.y - it.mover.shape.high.y;
    }
    obstacles_.push_back(it);
  }
  std::ranges::sort(obstacles_, {}, [](const Obstacle& it) { return std::pair(it.sort, it.id); });
  std::ranges::sort(next_pieces_);
  for (const uint32_t id : pieces_) {
    if (!std::ranges::binary_search(next_pieces_, id)) own_walls_.Take(id);
  }
  pieces_.swap(next_pieces_);
  own_walls_.Commit();
  own_walls_.TakeChanges();
}

Terrain Stage::Gather(const Box& area, Nearby::Sort last) {
  near_.Clear();
  own_walls_.ForEachPiece(area, [&](const Brush& brush, uint32_t id) {
    near_.Add(Nearby::Sort::kUnyielding, brush, {.id = id, .fixed = true});
    return near_.brushes().size() < kMostMet;
  });
  for (const Obstacle& it : obstacles_) {
    if (it.sort <= last && near_.brushes().size() < kMostMet &&
        area.Grown(it.mover.shape.Size() * 0.5F).Overlaps(it.mover.Bounds()))
      near_.Add(it.sort, BrushOf(it.mover, it.body.type, it.body.one_way),
                {.id = it.id, .travel = it.travel});
  }
  return {level(), near_.brushes()};
}

// As Simulation::Play does for a player.
void Stage::Step(const InputFrame& frame) {
  BeginStep();
  steered = false;
  happenings_.clear();
  input_.frame = frame;
  if (standing.dead) {
    character_.input = {};
  } else {
    ApplyInput(input_, character_, rules_.input());
  }
  character_.near_obstacles = true;
  StepMachines(character_);
  ApplyBodyChanges(character_);
  if (lost) happenings_.clear();

  for (Obstacle& it : obstacles_) it.mover.feet = it.mover.feet + it.travel;
  if (GatherTerrain(character_).others.empty() && standing.carrier == 0) {
    StepMover(character_.body, kind_->mover, level());
  } else {
    const Nearby::Thing* ground = near_.Move(character_, standing.carrier, {}).ground;
    standing.carrier = ground != nullptr ? ground->id : 0;
  }
  if (character_.body.grounded) character_.grounded_step = step();
}

void Stage::OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) {
  const PlaybackRecord record{
      .fade_steps = fade_steps, .retimed = retimed, .playback = agent.layers[layer].playback};
  record.ApplyTo(layers_[layer]);
  if (!retimed)
    happenings_.push_back({.type = Happening::Type::kEntered,
                           .step = step(),
                           .layer = static_cast<uint8_t>(layer),
                           .playback = record.playback});
}

void Stage::OnEvent(Agent& /*agent*/, uint16_t event, float value) {
  happenings_.push_back({.type = Happening::Type::kEvent,
                         .step = step(),
                         .event = kind_->events[event],
                         .value = value});
}

}  // namespace statecraft
