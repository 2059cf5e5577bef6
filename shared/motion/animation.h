#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shared/motion/segment.h"

namespace statecraft {

inline constexpr size_t kMostLayers = 4;

/// The range of rates at which a value can ease, per second.
inline constexpr float kSlowestEase = 0.5F;
inline constexpr float kFastestEase = 1000;

/// `value` one step later, on its way to `target`. A rate of 0 arrives at once.
double Ease(double value, double target, float rate);

/// A value and where it is heading, as of a step.
struct Eased {
  uint32_t step = 0;
  double value = 0;
  double target = 0;

  double At(uint32_t later_step, float rate) const;
};

/// What a state plays: nothing (no points), a clip (one point) or a 1D blend tree.
struct Animation {
  struct Point {
    float at = 0;
    uint32_t length_ms = 0;
    /// The clip for each facing, and a bit for each facing that mirrors it.
    std::array<uint16_t, kFacings> clips{};
    uint8_t mirrored = 0;

    bool operator==(const Point&) const = default;
  };

  /// The two points around a blend value, and the weight of the upper one.
  struct Mixture {
    size_t lower = 0;
    size_t upper = 0;
    double weight = 0;
  };

  std::vector<Point> points;
  bool loop = false;
  /// How quickly the blend value follows its target.
  float ease = 0;

  bool operator==(const Animation&) const = default;

  /// Needs at least one point.
  Mixture MixAt(double value) const;
  /// The clip that weighs most at a blend value, if there is any.
  std::optional<size_t> MainClip(double value, size_t facing) const;
  /// The length of one play at speed 1.
  double SecondsAt(double value) const;
};

/// One entry into a state, with all that is needed to find its phase at any later step.
struct Playback {
  uint16_t state = 0;
  uint16_t animation = 0;
  /// The step at which the state was entered.
  uint32_t since = 0;
  /// The step at which `phase` and `value` were taken. Later than `since` only in a blend tree
  /// whose target has changed.
  uint32_t anchor = 0;
  float phase = 0;
  float speed = 1;
  float value = 0;
  float target = 0;

  bool operator==(const Playback&) const = default;
};

struct Progress {
  /// Counts plays: 2.5 is halfway through the third. It runs on past the end of a one-shot.
  double phase = 0;
  /// The blend value.
  double value = 0;
};

/// Where `playback` is at `step`, which may lie between two steps.
Progress ProgressAt(const Playback& playback, const Animation& animation, double step);

/// Phases this close count as equal, so that 12 steps are all of 0.2 s.
inline constexpr double kPhaseSlack = 1e-6;

/// The share of the clip to draw, from 0 to 1: a loop wraps and a one-shot holds its end.
double ShownPhase(double phase, bool loop);

/// Which of a clip's frames shows at a share of its length.
size_t FrameAt(std::span<const uint32_t> frame_ms, double shown_phase);

/// What a layer plays, and what it is fading from.
struct LayerPlayback {
  Playback current;
  Playback previous;
  uint16_t fade_steps = 0;

  void Enter(const Playback& next, uint16_t next_fade_steps) {
    previous = current;
    current = next;
    fade_steps = next_fade_steps;
  }

  /// The weight of `current`, from 0 to 1.
  double FadeAt(double step) const {
    return fade_steps == 0 ? 1 : std::clamp((step - current.since) / fade_steps, 0.0, 1.0);
  }
};

}  // namespace statecraft
