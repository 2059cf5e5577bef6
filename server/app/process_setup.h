// How a server lives within what the system gives it.

#pragma once

#include <thread>

#include "shared/base/clock.h"
#include "shared/program/resources.h"

namespace statecraft {

/// Makes the most of the process's limits on files and address space. Call before any thread
/// starts.
void FitProcessToLimits();

/// How many connections the admin port can have without starving the game of either.
size_t SpareConnections();

/// As Resources has it, but what malloc can use again counts as free.
Resources::Memory MeasureMemory();

/// Ends the process, with `status`, if it still lives after `patience`. A write to a pipe that
/// nobody reads never returns, and nor need a user's action.
class ExitDeadline {
 public:
  ExitDeadline(Duration patience, int status);

 private:
  std::jthread thread_;
};

}  // namespace statecraft
