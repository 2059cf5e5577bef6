#pragma once

#include <cstdint>
#include <vector>

namespace statecraft {

/// The index of a number in Blackboard::values.
using Slot = uint16_t;

class StepClock {
 public:
  /// The step in progress or just finished, from 1.
  uint32_t step() const { return step_; }

 protected:
  void BeginStep() { ++step_; }
  void RollBackTo(uint32_t step) { step_ = step; }

 private:
  uint32_t step_ = 0;
};

/// What expressions read. Compiled senses and actions are given one, and cast it to the sort of
/// Agent that they were registered for.
struct Blackboard {
  StepClock* clock = nullptr;
  /// Parameters, timers and the memory of trees.
  std::vector<double> values;

  uint32_t step() const { return clock->step(); }
};

}  // namespace statecraft
