#include "server/capacity/helper_threads.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace statecraft {

namespace {

void YieldToWorkers(size_t cores) {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kNiceness);
  cpu_set_t allowed;
  if (cores == 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  // The same for all of a server's helpers, and another for the next server on the machine.
  static const int first = std::max(sched_getcpu(), 0);
  for (int i = 1; i < CPU_SETSIZE && std::cmp_greater(CPU_COUNT(&allowed), cores); ++i)
    CPU_CLR((first + i) % CPU_SETSIZE, &allowed);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

std::future<void> HelperThreads::Run(std::move_only_function<void()> job) {
  std::packaged_task<void()> task(std::move(job));
  std::future<void> done = task.get_future();
  std::unique_lock lock(mutex_);
  try {
    if (idle_ <= jobs_.size() && threads_.size() < kMostThreads)
      threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
  } catch (const std::system_error&) {
    if (threads_.empty()) {
      lock.unlock();
      task();
      return done;
    }
  }
  jobs_.push_back(std::move(task));
  changed_.notify_one();
  return done;
}

void HelperThreads::Serve(const std::stop_token& stop) {
  YieldToWorkers(cores_);
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_;
    if (!changed_.wait(lock, stop, [this] { return !jobs_.empty(); })) return;
    --idle_;
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace statecraft
