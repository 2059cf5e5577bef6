#include "server/app/process_setup.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

namespace statecraft {

namespace {

// Such a limit counts memory that is set aside, whether or not it is ever touched.
uint64_t AddressLimit() { return std::min(ResourceLimit(RLIMIT_AS), ResourceLimit(RLIMIT_DATA)); }

}  // namespace

void FitProcessToLimits() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  // Each thread's own heap would set aside 64 MiB.
  if (AddressLimit() != UINT64_MAX)
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): there is one thread
}

size_t SpareConnections() {
  // Each has a thread, with a stack of this size.
  constexpr uint64_t kStack = 8 << 20;
  constexpr uint64_t kFewest = 8;
  return std::max(std::min(ResourceLimit(RLIMIT_NOFILE) / 4, AddressLimit() / 16 / kStack),
                  kFewest);
}

Resources::Memory MeasureMemory() {
  const Resources::Memory memory = Resources().ReadMemory();
  // Either way of finding out walks the heap, so it is left until it matters.
  if (memory.free > memory.used / 2) return memory;
  if (AddressLimit() == UINT64_MAX) {
    malloc_trim(0);
    return Resources().ReadMemory();
  }
  const uint64_t idle = std::min<uint64_t>(mallinfo2().fordblks, memory.used);
  return {memory.used - idle, memory.free + idle};
}

ExitDeadline::ExitDeadline(Duration patience, int status)
    : thread_([=](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, patience, [] { return false; });
        if (!stop.stop_requested()) std::_Exit(status);
      }) {}

}  // namespace statecraft
