#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace statecraft {

/// How other threads reach a worker. Safe from any thread.
template <typename Task>
class Mailbox {
 public:
  /// `wake` is called on the sender's thread when the box stops being empty.
  void set_wake(std::function<void()> wake) {
    const std::scoped_lock lock(mutex_);
    wake_ = std::move(wake);
  }

  /// False, dropping the task, if `most_waiting` are there already.
  bool Post(Task task, size_t most_waiting = SIZE_MAX) {
    const std::scoped_lock lock(mutex_);
    if (tasks_.size() >= most_waiting) return false;
    tasks_.push_back(std::move(task));
    if (!any_.exchange(true) && wake_) wake_();
    return true;
  }

  /// In the order of posting. Takes no lock when there is nothing.
  std::vector<Task> Take() {
    if (!any_) return {};
    const std::scoped_lock lock(mutex_);
    any_ = false;
    return std::exchange(tasks_, {});
  }

 private:
  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  std::vector<Task> tasks_;
  std::function<void()> wake_;
};

}  // namespace statecraft
