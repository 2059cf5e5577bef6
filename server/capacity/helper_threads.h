#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace statecraft {

/// Threads of low priority, for work that is too long for a worker to do between two packets. None
/// is started until it is needed. Safe from any thread.
class HelperThreads {
 public:
  /// With so many busy, jobs wait their turn.
  static constexpr size_t kMostThreads = 16;

  /// They keep to so many `cores`, so as not to use up a container's quota; 0 for any number.
  explicit HelperThreads(size_t cores) : cores_(cores) {}

  /// If the system allows no thread at all, the job is done before this returns.
  std::future<void> Run(std::move_only_function<void()> job);

 private:
  void Serve(const std::stop_token& stop);

  const size_t cores_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  size_t idle_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace statecraft
