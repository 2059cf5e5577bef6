#include "client/predictor/predictor.h"

namespace statecraft {

namespace {

constexpr float kCorrectionMetres = 0.01F;
// A larger error is shown at once. A smaller one loses this share in each step.
constexpr float kLargestSmoothed = 4;
constexpr float kSmoothing = 0.2F;
constexpr size_t kMostNews = 4096;
// Frames before the newest snapshot's that may yet be drawn, on a very short link.
constexpr int64_t kBehind = 3;

Vec2 FeetIn(const BodyPose& body) {
  return {static_cast<float>(body.feet[0]), static_cast<float>(body.feet[1])};
}

void SetFeet(BodyPose& body, Vec2 feet) { body.feet = {feet.x, feet.y, body.feet[2]}; }

Vec2 Faded(Vec2 error, float kept) {
  return Length(error) <= kLargestSmoothed ? error * kept : Vec2{};
}

}  // namespace

void Predictor::ApplyChanges(Words changes) {
  size_t index = 0;
  for (; changes.size() >= 2 && changes[0] < words_.size() - index; changes = changes.subspan(2)) {
    index += changes[0];
    words_[index++] = changes[1];
  }
}

void Predictor::Tell(Happening happening) {
  happening.entity = replica_.own();
  if (news_.size() == kMostNews) news_.Pop();
  news_.Push({happening.type, happening.step, happening.entity->id, kind_, happening.layer,
              &happening.name(), happening.value});
}

void Predictor::Remember() {
  const Character& it = stage_.character();
  MomentAt(newest_) = {
      it.body.feet,   it.height(), it.body.shape.Size(), it.facing, stage_.steered || stage_.lost,
      stage_.layers()};
}

void Predictor::CatchUp(const Frames& frames) {
  while (std::cmp_less(newest_, frames.next()) && newest_ < base_ + kMostSteps) {
    // Just after the server has set its clock, some of the frames that are still due have been
    // used.
    const bool kept = std::cmp_greater_equal(newest_, frames.first());
    stage_.Step(kept             ? frames[newest_]
                : frames.empty() ? InputFrame{}
                                 : frames[frames.first()].Continued());
    ++newest_;
    Remember();
    for (const Happening& happening : stage_.happenings()) {
      if (ledger_.Predict(happening)) Tell(happening);
    }
  }
}

void Predictor::OnSnapshot(std::optional<int64_t> due, Words changes, const Frames& frames) {
  ApplyChanges(changes);
  const RemoteEntity* own = replica_.own();
  if (own == nullptr || own->id != id_ || own->kind != kind_) {
    id_ = 0;
    drawn_ = figures_.active = false;
    ledger_ = {};
  }
  const PredictedKind* kind =
      own != nullptr && own->id == words_[0] ? rules_.Find(*own->kind) : nullptr;
  const bool runs = kind != nullptr && (due || id_ != 0);
  if (!runs) {
    id_ = 0;
    return;
  }
  kind_ = own->kind;
  for (const Happening& it : replica_.happenings()) {
    const bool shared = it.type == Happening::Type::kEntered || it.type == Happening::Type::kEvent;
    if (it.entity == own && shared && ledger_.Confirm(it)) Tell(it);
  }
  if (due) Reconcile(*own, *kind, *due, frames);
}

void Predictor::Reconcile(const RemoteEntity& own, const PredictedKind& kind, int64_t due,
                          const Frames& frames) {
  const bool followed = id_ != 0 && due > base_ && due <= newest_;
  const uint32_t placed = stage_.standing.placed_step;
  const int64_t last = newest_;
  const Vec2 expected_last = MomentAt(last).feet;
  const Moment expected = MomentAt(due);
  if (!stage_.RollBack(replica_, own, kind, words_)) {
    id_ = 0;
    return;
  }
  const bool went_on = std::exchange(id_, own.id) != 0 && placed == stage_.standing.placed_step;
  base_ = newest_ = due;
  offset_ = replica_.step() - due;
  stage_.steered = followed && expected.steered;
  Remember();
  const Moment& truth = MomentAt(due);
  const Vec2 correction = truth.feet - expected.feet;
  if (followed && went_on && !expected.steered) {
    ++figures_.snapshots;
    if (Length(correction) > kCorrectionMetres ||
        std::abs(truth.z - expected.z) > kCorrectionMetres)
      ++figures_.corrections;
  }
  for (int64_t frame = due - kBehind; frame < due; ++frame) {
    Moment& earlier = MomentAt(frame);
    if (followed && went_on) {
      earlier.feet = earlier.feet + correction;
    } else {
      earlier = truth;
    }
  }
  ledger_.RollBack(replica_.step());
  CatchUp(frames);
  if (!went_on) {
    error_ = {};
    leapt_ = true;
  } else if (figures_.active) {
    error_ = error_ + expected_last - MomentAt(std::clamp(last, base_, newest_)).feet;
  }
}

void Predictor::ShowPredicted(double frame) {
  const auto before = static_cast<int64_t>(std::floor(frame));
  const Moment& from = MomentAt(before);
  const Moment& to = MomentAt(static_cast<int64_t>(std::ceil(frame)));
  const auto share = static_cast<float>(frame - static_cast<double>(before));
  const Vec2 feet = from.feet + (to.feet - from.feet) * share;
  shown_.step = std::max(frame + static_cast<double>(offset_), 0.0);
  shown_.body = {.feet = {feet.x, feet.y, std::lerp(from.z, to.z, share)},
                 .facing = to.facing,
                 .size = to.size};
  // Clips are chosen by the facing that this has.
  const auto units = [&](size_t axis) {
    return static_cast<int32_t>(std::lround(shown_.body.feet[axis] * Segment::kUnitsPerMetre));
  };
  shown_.entity.motion =
      History(RemoteEntity::Leg{{.position = {units(0), units(1), units(2)}, .facing = to.facing}});
  for (size_t layer = 0; layer < shown_.entity.layers.size(); ++layer)
    shown_.entity.layers[layer] = History(to.layers[layer]);
  for (const auto& [parameter, index] :
       static_cast<const PredictedKind*>(stage_.character().definition)->shared) {
    const double value = stage_.character().values[parameter->slot];
    shown_.entity.values[index] = History(Eased{0, value, value});
  }
}

// As far from a place that the body has really been toward another as the walls let it.
Vec2 Predictor::OutsideWalls(Vec2 from, Vec2 to, const BodyPose& body) const {
  const MoverDefinition& definition = stage_.character().definition->mover;
  const Box shape = ShapeOf(body.size, definition.top_down);
  const float z =
      definition.top_down ? AltitudeOf(definition, static_cast<float>(body.feet[2])) : kAloft;
  if (!definition.collides() || !stage_.walls().Overlaps(shape.Moved(to), z)) return to;
  const std::optional<Contact> contact = stage_.walls().Sweep(shape.Moved(from), to - from, z);
  return contact ? from + (to - from) * std::max(contact->fraction, 0.0F) : from;
}

void Predictor::Advance(const Frames& frames, double frame, double own_clock) {
  const RemoteEntity* own = replica_.own();
  if (own == nullptr || own->id != id_ || own->kind != kind_) id_ = 0;
  const bool was_drawn = std::exchange(drawn_, id_ != 0);
  const bool was_active = std::exchange(figures_.active, false);
  if (!drawn_ || own == nullptr) return;
  CatchUp(frames);
  const auto kept = static_cast<float>(
      std::pow(1 - kSmoothing, std::max(frame - std::exchange(drawn_frame_, frame), 0.0)));
  const Vec2 last_feet = FeetIn(shown_.body);
  const double last_step = shown_.step;
  shown_.entity = *own;
  figures_.active = !MomentAt(newest_).steered;
  Vec2 sure;
  if (figures_.active) {
    frame = std::clamp(frame, static_cast<double>(base_ - kBehind), static_cast<double>(newest_));
    ShowPredicted(frame);
    sure = MomentAt(std::max(static_cast<int64_t>(std::ceil(frame)), base_)).feet;
  } else {
    shown_.step = std::max<double>(own_clock, own->appeared_step);
    shown_.body = BodyAt(*own, shown_.step);
    sure = FeetIn(shown_.body);
  }
  if (!std::exchange(leapt_, false) && was_active != figures_.active)
    error_ = last_feet - FeetIn(shown_.body);
  error_ = Faded(error_, kept);
  SetFeet(shown_.body, OutsideWalls(sure, FeetIn(shown_.body) + error_, shown_.body));
  if (!was_drawn || was_active != figures_.active) platforms_.clear();
  SmoothPlatforms(last_step, kept);
}

// A platform that has turned is found out late, so it is smoothed as its rider is.
void Predictor::SmoothPlatforms(double step, float kept) {
  for (const auto& [slot, entity] : replica_.entities()) {
    if (rules_.BodyOf(*entity.kind).type != MoverDefinition::Type::kPlatform) continue;
    if (entity.gone_step != 0) {
      platforms_.erase(entity.id);
      continue;
    }
    const auto [found, is_new] = platforms_.try_emplace(entity.id);
    Platform& it = found->second;
    if (!is_new) it.error = Faded(it.error + it.feet - FeetIn(BodyAt(entity, step)), kept);
    it.feet = FeetIn(BodyAt(entity, shown_.step));
  }
}

std::optional<BodyPose> Predictor::PlatformPose(const RemoteEntity& entity) const {
  const auto found = platforms_.find(entity.id);
  if (!drawn_ || found == platforms_.end()) return std::nullopt;
  BodyPose pose = BodyAt(entity, shown_.step);
  SetFeet(pose, found->second.feet + found->second.error);
  return pose;
}

}  // namespace statecraft
