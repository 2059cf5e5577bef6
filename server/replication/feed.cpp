#include "server/replication/feed.h"

#include "server/replication/manifest.h"

namespace statecraft {
namespace {

constexpr float kLargeMetres = 4;

using Stats = std::array<int32_t, kBuiltInValues>;

Stats StatsOf(const Entity& entity) { return {entity.hp, entity.score, entity.team}; }

// What a client assumes until it is told.
Stats UsualStats(const Kind& kind) { return {kind.max_hp, 0, kind.team.value_or(0)}; }

Eased Steady(double value) { return {0, value, value}; }

int32_t ToUnits(float value, int units) {
  const float scaled = value * static_cast<float>(units);
  return static_cast<int32_t>(scaled + std::copysign(0.5F, scaled));
}

}  // namespace

void Feed::Restart() {
  scene_ = room_.scene();
  log_ = {};
  beliefs_.clear();
  details_.clear();
  brief_.clear();
  grid_step_ = 0;
  fog_ = Fog();
  for (const uint32_t slot : room_.present()) {
    const Entity& entity = room_.entities()[slot];
    Open(entity);
    for (size_t layer = 0; layer < entity.behaviour->layers.size(); ++layer)
      Take({.type = Change::Type::kPlayback,
            .layer = static_cast<uint8_t>(layer),
            .slot = slot,
            .playback = entity.layers[layer].playback});
    Check(entity);
  }
}

void Feed::Capture() {
  if (scene_ != room_.scene()) return Restart();
  const uint32_t now = room_.step();
  if (now > kHistorySteps) log_.DropThrough(now - kHistorySteps);
  std::erase_if(brief_,
                [&](uint32_t slot) { return life(slot).removed_step + kStepsPerSnapshot <= now; });
  for (const Change& change : room_.changes()) Take(change);
  const std::span<const Entity> entities = room_.entities();
  for (const uint32_t slot : room_.present()) Check(entities[slot]);
}

void Feed::Take(const Change& change) {
  const Entity& entity = room_.entities()[change.slot];
  switch (change.type) {
    case Change::Type::kSpawned:
      return Open(entity);
    case Change::Type::kPlayback: {
      const PlaybackRecord record{.layer = change.layer,
                                  .fade_steps = change.fade_steps,
                                  .retimed = change.retimed,
                                  .playback = change.playback};
      record.ApplyTo(details_[change.slot].layers[change.layer]);
      return PutPlayback(entity, record, 0);
    }
    case Change::Type::kEvent: {
      WordWriter body;
      EventRecord{change.event, change.value}.Write(body);
      return log_.Append(change.slot, room_.step(), RecordType::kEvent, 0, body);
    }
    case Change::Type::kRemoved: {
      Check(entity);
      Life& life = details_[change.slot].life;
      life.removed_step = roster_step_ = room_.step();
      if (life.removed_step - life.born_step < kStepsPerSnapshot) brief_.push_back(change.slot);
      return;
    }
  }
}

void Feed::Open(const Entity& entity) {
  if (entity.slot >= beliefs_.size()) {
    beliefs_.resize(room_.entities().size());
    details_.resize(room_.entities().size());
  }
  const Kind& kind = *entity.kind;
  roster_step_ = room_.step();
  beliefs_[entity.slot] = {.gravity = GravityOf(kind), .stats = UsualStats(kind)};
  Detail& detail = details_[entity.slot];
  detail.life = {entity.id, room_.step()};
  detail.layers.assign(kind.behaviour.layers.size(), {});
  detail.shared.clear();
  for (const uint16_t index : kind.shared) {
    detail.shared.push_back(
        Steady(kind.behaviour.initial_values[kind.behaviour.parameters[index].slot]));
  }
  if (kind.reshapes) detail.shared.resize(kind.shared.size() + kBodyValueNames.size());
  log_.Open(entity.slot);
  PutAppear(entity, 0);
}

void Feed::Check(const Entity& entity) {
  Belief& belief = beliefs_[entity.slot];
  const Position believed = belief.segment.At(room_.step(), belief.gravity);
  const double dx = believed[0] - entity.body.feet.x;
  const double dy = believed[1] - entity.body.feet.y;
  const double dz = believed[2] - entity.body.z;
  if (dx * dx + dy * dy + dz * dz > kToleranceMetres * kToleranceMetres ||
      entity.facing != belief.segment.facing || entity.placed_step != belief.placed_step) {
    StartSegment(entity, belief);
  }
  const Stats stats = StatsOf(entity);
  for (uint32_t index = 0; index < kBuiltInValues; ++index) {
    if (stats[index] == belief.stats[index]) continue;
    belief.stats[index] = stats[index];
    PutValue(entity, {index, Steady(stats[index])}, 0);
  }
  if (!entity.kind->shared.empty()) CheckShared(entity);
  if (entity.kind->reshapes) CheckBody(entity);
}

void Feed::StartSegment(const Entity& entity, Belief& belief) {
  const Mover& body = entity.body;
  const auto place = [](float metres) { return ToUnits(metres, Segment::kUnitsPerMetre); };
  const auto speed = [](float rate) {
    return ToUnits(std::isnan(rate) ? 0 : std::clamp(rate, -2 * kTopSpeed, 2 * kTopSpeed),
                   Segment::kSpeedUnits);
  };
  Segment next{
      .start = room_.step(),
      .position = {place(body.feet.x), place(body.feet.y), place(body.z)},
      .velocity = {speed(body.velocity.x + body.drift.x),
                   speed(body.velocity.y + body.slope * body.velocity.x + body.drift.y),
                   speed(body.vz)},
      // Clients know only the kind's gravity. Any other fall is told in straight stretches.
      .falling = body.falling && !body.frozen && body.gravity == entity.kind->mover.gravity,
      .facing = entity.facing};
  if (body.frozen) next.velocity = {};
  MotionRecord record = MotionRecord::Between(belief.segment, next, belief.gravity);
  record.teleported = entity.placed_step != belief.placed_step;
  belief.segment = next;
  belief.placed_step = entity.placed_step;
  PutMotion(entity, record, 0);
}

void Feed::CheckShared(const Entity& entity) {
  std::vector<Eased>& told = details_[entity.slot].shared;
  for (uint32_t i = 0; i < entity.kind->shared.size(); ++i) {
    const Parameter& parameter = entity.behaviour->parameters[entity.kind->shared[i]];
    if (entity.values[parameter.target] == told[i].target) continue;
    told[i] = {room_.step(), entity.values[parameter.slot], entity.values[parameter.target]};
    PutValue(entity, {kBuiltInValues + i, told[i]}, 0);
  }
}

void Feed::CheckBody(const Entity& entity) {
  const Box& shape = entity.body.shape;
  const bool usual = shape == ShapeOf(entity.usual_size, entity.kind->mover.top_down);
  uint32_t index = entity.kind->shared.size();
  for (const double value :
       {usual ? 0 : shape.Size().x, usual ? 0 : shape.Size().y, entity.passable ? 1.0F : 0}) {
    if (Eased& told = details_[entity.slot].shared[index]; told.target != value) {
      told = {room_.step(), value, value};
      PutValue(entity, {kBuiltInValues + index, told}, 0);
    }
    ++index;
  }
}

void Feed::AddReset(uint32_t slot) {
  Detail& detail = details_[slot];
  if (std::exchange(detail.reset_step, room_.step()) == room_.step()) return;
  const Entity& entity = room_.entities()[slot];
  const Kind& kind = *entity.kind;
  const Belief& belief = beliefs_[slot];
  PutAppear(entity, ChangeLog::kReset);
  PutMotion(entity, MotionRecord::Between({}, belief.segment, belief.gravity), ChangeLog::kReset);
  uint8_t layer = 0;
  for (const LayerPlayback& shown : detail.layers) {
    const bool fading = shown.FadeAt(room_.step()) < 1;
    if (fading)
      PutPlayback(entity, {.layer = layer, .playback = shown.previous}, ChangeLog::kReset);
    PutPlayback(entity,
                {.layer = layer++,
                 .fade_steps = fading ? shown.fade_steps : uint16_t{0},
                 .playback = shown.current},
                ChangeLog::kReset);
  }
  for (uint32_t index = 0; index < kBuiltInValues; ++index) {
    if (belief.stats[index] == UsualStats(kind)[index]) continue;
    PutValue(entity, {index, Steady(belief.stats[index])}, ChangeLog::kReset);
  }
  for (uint32_t i = 0; i < detail.shared.size(); ++i) {
    if (detail.shared[i].step != 0)
      PutValue(entity, {kBuiltInValues + i, detail.shared[i]}, ChangeLog::kReset);
  }
}

void Feed::BuildGrid() {
  grid_step_ = room_.step();
  grid_.Clear();
  large_.clear();
  room_slot_.reset();
  for (const uint32_t slot : room_.present()) {
    const Entity& entity = room_.entities()[slot];
    const Vec2 size = entity.body.shape.Size();
    if (entity.kind->is_room) {
      room_slot_ = slot;
    } else if (std::max(size.x, size.y) > kLargeMetres) {
      large_.push_back(slot);
    } else {
      grid_.Add(entity.body.feet, slot);
    }
  }
  grid_.Build();
}

void Feed::PutAppear(const Entity& entity, uint8_t flags) {
  const bool played = entity.player != kNoPlayer;
  const Vec2 size = entity.usual_size;
  WordWriter body;
  AppearRecord{entity.id, entity.kind->index, size == entity.kind->size ? Vec2{} : size,
               played ? room_.NameOf(entity.player) : ""}
      .Write(body);
  log_.Append(entity.slot, room_.step(), RecordType::kAppear, flags, body);
  if (played) {
    log_.Append(entity.slot, room_.step(), RecordType::kOwn, flags | ChangeLog::kOwnerOnly,
                WordWriter());
  }
}

void Feed::PutPlayback(const Entity& entity, PlaybackRecord record, uint8_t flags) {
  const State& state = entity.behaviour->layers[record.layer].states[record.playback.state];
  record.usual_animation = record.playback.animation == state.variants[0].animation;
  record.usual_speed = record.playback.speed == UsualSpeed(state);
  WordWriter body;
  record.Write(room_.step(), body);
  log_.Append(entity.slot, room_.step(), RecordType::kPlayback, flags, body);
}

void Feed::PutValue(const Entity& entity, ValueRecord record, uint8_t flags) {
  if (record.index >= kBuiltInValues &&
      record.index < kBuiltInValues + entity.kind->shared.size()) {
    const Parameter& parameter =
        entity.behaviour->parameters[entity.kind->shared[record.index - kBuiltInValues]];
    record.is_int = parameter.type == Parameter::Type::kInt;
    if (parameter.sharing == Parameter::Sharing::kOwner && !entity.kind->is_room) {
      if (entity.player == kNoPlayer) return;
      flags |= ChangeLog::kOwnerOnly;
    }
  }
  WordWriter body;
  record.Write(room_.step(), body);
  log_.Append(entity.slot, room_.step(), RecordType::kValue, flags, body);
}

void Feed::PutMotion(const Entity& entity, const MotionRecord& record, uint8_t flags) {
  WordWriter body;
  record.Write(room_.step(), body);
  log_.Append(entity.slot, room_.step(), RecordType::kMotion, flags, body);
}

}  // namespace statecraft
