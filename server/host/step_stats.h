#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "server/simulation/simulation.h"

namespace statecraft {

/// How one worker's steps have gone. Only one in 61 is timed, so that timing costs next to nothing.
class StepStats {
 public:
  /// Those of StepPhase, and then the host's own.
  static constexpr auto kPhases = std::to_array<std::string_view>(
      {"input", "sense", "decide", "move", "hits", "spawn", "capture", "send"});
  static constexpr size_t kCapture = 6;
  static constexpr size_t kSend = 7;
  static constexpr auto kLatenessMicros = std::to_array<int64_t>(
      {250, 500, 1000, 2000, 4000, 8000, 16'000, 33'000, 100'000, 1'000'000});

  static constexpr auto kRoundTripSteps =
      std::to_array<uint32_t>({0, 3, 6, 9, 12, 15, 30, 60, 120});

  /// In the order of Budgeted.
  static constexpr std::array kBudgets = {"circles", "searches", "paths"};

  struct Totals {
    uint64_t steps = 0;
    Duration lateness{};
    /// By the first of kLatenessMicros that they are within; the last is for the rest.
    std::array<uint64_t, kLatenessMicros.size() + 1> late_steps{};
    std::array<Duration, kPhases.size()> phase_time{};
    std::array<uint64_t, kPhases.size()> phase_samples{};
    uint64_t room_errors = 0;
    uint64_t lost_turns = 0;
    /// For each of kBudgets, the steps in which it ran out.
    std::array<uint64_t, kBudgets.size()> exhausted{};
    /// Of each player once a second, in the same way as `late_steps`.
    std::array<uint64_t, kRoundTripSteps.size() + 1> round_trips{};
    uint64_t round_trip_steps = 0;
  };

  explicit StepStats(std::function<Time()> stopwatch) : stopwatch_(std::move(stopwatch)) {}

  /// Returns how late it is.
  Duration BeginStep(Time due) {
    lapped_at_ = stopwatch_();
    const Duration lateness = std::max(lapped_at_ - due, Duration::zero());
    ++totals.steps;
    totals.lateness += lateness;
    const int64_t micros = lateness / std::chrono::microseconds(1);
    ++totals
          .late_steps[std::ranges::lower_bound(kLatenessMicros, micros) - kLatenessMicros.begin()];
    return lateness;
  }
  void NoteRoundTrip(uint32_t steps) {
    totals.round_trip_steps += steps;
    ++totals
          .round_trips[std::ranges::lower_bound(kRoundTripSteps, steps) - kRoundTripSteps.begin()];
  }

  bool timing() const { return totals.steps % 61 == 0; }
  void Lap(size_t phase) {
    if (!timing()) return;
    const Time now = stopwatch_();
    totals.phase_time[phase] += now - std::exchange(lapped_at_, now);
    ++totals.phase_samples[phase];
  }

  Totals totals;

 private:
  std::function<Time()> stopwatch_;
  Time lapped_at_;
};

}  // namespace statecraft
