#include "client/replica/pose.h"

#include <utility>

namespace statecraft {
namespace {

uint32_t WholeStep(double step) {
  return static_cast<uint32_t>(std::clamp<double>(step, 0, UINT32_MAX - 1));
}

Progress AddClips(const Catalog::Kind& kind, const Playback& playback, double step, size_t facing,
                  double weight, LayerPose& pose) {
  const Animation& animation = kind.animations[playback.animation];
  const Progress progress = ProgressAt(playback, animation, step);
  if (animation.points.empty()) return progress;
  const double shown = ShownPhase(progress.phase, animation.loop);
  const auto add = [&](size_t index, double share) {
    if (share == 0) return;
    const Animation::Point& point = animation.points[index];
    const Catalog::Clip& clip = kind.clips[point.clips[facing]];
    pose.all_clips[pose.clip_count++] = {
        &clip, static_cast<float>(weight * share), static_cast<float>(shown),
        static_cast<uint32_t>(FrameAt(clip.frame_ms, shown)), (point.mirrored >> facing & 1) != 0};
  };
  const Animation::Mixture mix = animation.MixAt(progress.value);
  const bool upper_first = mix.weight >= 0.5;
  add(upper_first ? mix.upper : mix.lower, upper_first ? mix.weight : 1 - mix.weight);
  add(upper_first ? mix.lower : mix.upper, upper_first ? 1 - mix.weight : mix.weight);
  return progress;
}

}  // namespace

float ClipPose::TagPhase() const {
  if (clip->tag_frames.empty()) return phase;
  // The middle of the frame, which no rounding takes to its neighbour.
  double before = clip->frame_ms[frame] / 2.0;
  double all = 0;
  for (size_t index = 0; index < clip->first_shown.size(); ++index) {
    const uint32_t ms = clip->frame_ms[clip->first_shown[index]];
    all += ms;
    if (index < clip->tag_frames[frame]) before += ms;
  }
  return all > 0 ? static_cast<float>(std::min(before / all, 1.0)) : 0;
}

BodyPose BodyAt(const RemoteEntity& entity, double step) {
  const uint32_t before = WholeStep(step);
  BodyPose pose{entity.FeetAt(before), entity.motion.At(before).segment.facing};
  const double share = step - before;
  const RemoteEntity::Leg& next = entity.motion.At(before + 1);
  const bool jumps = next.teleported && next.segment.start == before + 1;
  if (share > 0 && !jumps) {
    const Position after = entity.FeetAt(before + 1);
    for (size_t axis = 0; axis < after.size(); ++axis)
      pose.feet[axis] += (after[axis] - pose.feet[axis]) * share;
  }
  if (entity.kind->turns) pose.angle = static_cast<float>(std::exchange(pose.feet[2], 0));
  pose.size = entity.size;
  if (entity.kind->reshapes) {
    const auto metres = [&](size_t axis) {
      return static_cast<float>(
          std::fmin(entity.values[entity.kind->values.size() + axis].At(before).target, 1e5));
    };
    if (metres(0) > 0 && metres(1) > 0) pose.size = {metres(0), metres(1)};
    pose.passable = metres(2) != 0;
  }
  return pose;
}

double ShownValue(const RemoteEntity& entity, size_t index, double step) {
  const double value = entity.ValueAt(index, WholeStep(step));
  const bool cooldown = entity.kind->values[index].type == Catalog::Value::Type::kCooldown;
  return cooldown ? std::max(value - step, 0.0) / kStepsPerSecond : value;
}

std::string_view TeamAt(const Catalog& catalog, const RemoteEntity& entity, double step) {
  const double team = ShownValue(entity, kTeamValue, step);
  if (team >= 0 && team < static_cast<double>(catalog.teams.size()))
    return catalog.teams[static_cast<size_t>(team)];
  return {};
}

LayerPose LayerAt(const RemoteEntity& entity, size_t layer, double step) {
  const Catalog::Kind& kind = *entity.kind;
  const LayerPlayback& shown = entity.layers[layer].At(WholeStep(step));
  const size_t facing = entity.motion.At(WholeStep(step)).segment.facing;
  const double fade = shown.FadeAt(step);
  LayerPose pose{.state = &kind.layers[layer].states[shown.current.state],
                 .since = shown.current.since,
                 .speed = shown.current.speed,
                 .fade = static_cast<float>(fade)};
  const Progress progress = AddClips(kind, shown.current, step, facing, fade, pose);
  pose.own_clips = pose.clip_count;
  pose.phase = progress.phase;
  pose.blend = progress.value;
  if (fade < 1) AddClips(kind, shown.previous, step, facing, 1 - fade, pose);
  return pose;
}

}  // namespace statecraft
