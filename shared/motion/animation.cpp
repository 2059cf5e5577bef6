#include "shared/motion/animation.h"

#include <cmath>
#include <numeric>

namespace statecraft {

double Ease(double value, double target, float rate) {
  constexpr double kCloseEnough = 1.0 / 1024;
  // Unity's damped SetFloat, with a damp time of 1 / rate.
  const double left = (value - target) / (1 + static_cast<double>(rate) / kStepsPerSecond);
  return rate > 0 && std::abs(left) >= kCloseEnough ? target + left : target;
}

double Eased::At(uint32_t later_step, float rate) const {
  double now = value;
  for (uint32_t i = step; i < later_step && now != target; ++i) now = Ease(now, target, rate);
  return now;
}

Animation::Mixture Animation::MixAt(double value) const {
  size_t upper = 0;
  while (upper + 1 < points.size() && points[upper].at < value) ++upper;
  if (upper == 0 || value >= points[upper].at) return {upper, upper, 0};
  const double low = points[upper - 1].at;
  return {upper - 1, upper, (value - low) / (points[upper].at - low)};
}

std::optional<size_t> Animation::MainClip(double value, size_t facing) const {
  if (points.empty()) return std::nullopt;
  const Mixture mix = MixAt(value);
  return points[mix.weight < 0.5 ? mix.lower : mix.upper].clips[facing];
}

double Animation::SecondsAt(double value) const {
  if (points.empty()) return 1;
  const Mixture mix = MixAt(value);
  const double lower = points[mix.lower].length_ms;
  return (lower + (points[mix.upper].length_ms - lower) * mix.weight) / 1000;
}

Progress ProgressAt(const Playback& playback, const Animation& animation, double step) {
  Progress progress{playback.phase, playback.value};
  const double speed = static_cast<double>(playback.speed) / kStepsPerSecond;
  double left = std::max(0.0, step - playback.anchor);
  while (left > 0 && progress.value != playback.target) {
    const double next = Ease(progress.value, playback.target, animation.ease);
    const double share = std::min(left, 1.0);
    progress.phase += share * speed / animation.SecondsAt(next);
    progress.value = std::lerp(progress.value, next, share);
    left -= share;
  }
  progress.phase += left * speed / animation.SecondsAt(progress.value);
  return progress;
}

double ShownPhase(double phase, bool loop) {
  return std::clamp(loop ? phase - std::floor(phase + kPhaseSlack) : phase, 0.0, 1.0);
}

size_t FrameAt(std::span<const uint32_t> frame_ms, double shown_phase) {
  double left_ms = (shown_phase + kPhaseSlack) * std::reduce(frame_ms.begin(), frame_ms.end(), 0.0);
  size_t frame = 0;
  while (frame + 1 < frame_ms.size() && left_ms >= frame_ms[frame]) left_ms -= frame_ms[frame++];
  return frame;
}

}  // namespace statecraft
