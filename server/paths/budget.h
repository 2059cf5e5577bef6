#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace statecraft {

/// So much work in each step. While anybody waits, half is kept for those who have waited longest,
/// so that everybody's turn comes.
class Budget {
 public:
  explicit Budget(int per_step) : per_step_(per_step) { BeginStep(); }

  void BeginStep() {
    longest_ = std::exchange(refused_, kNobody);
    reserved_ = longest_ == kNobody ? 0 : per_step_ / 2;
    shared_ = per_step_ - reserved_;
  }

  /// What is left for one who first asked in that step. The work is to be taken from it.
  int& For(uint32_t asked_step) {
    return asked_step <= longest_ && reserved_ > 0 ? reserved_ : shared_;
  }

  void NoteRefused(uint32_t asked_step) { refused_ = std::min(refused_, asked_step); }

  /// In this step.
  bool ran_out() const { return refused_ != kNobody; }
  int spent() const { return per_step_ - reserved_ - shared_; }

 private:
  static constexpr uint32_t kNobody = UINT32_MAX;

  int per_step_;
  int reserved_ = 0;
  int shared_ = 0;
  /// The earliest step at which somebody asked who was refused in the last step, and in this one.
  uint32_t longest_ = kNobody;
  uint32_t refused_ = kNobody;
};

}  // namespace statecraft
