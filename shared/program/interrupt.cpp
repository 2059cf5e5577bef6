#include "shared/program/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace statecraft {
namespace {

std::atomic<bool> interrupted = false;

extern "C" void OnInterrupt(int /*signal*/) { interrupted = true; }

}  // namespace

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, OnInterrupt));
}

bool Interrupted() { return interrupted; }

}  // namespace statecraft
