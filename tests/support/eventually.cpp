#include "tests/support/eventually.h"

#include <chrono>
#include <stdexcept>
#include <thread>

namespace statecraft {

void Eventually(const std::string& what, const std::function<bool()>& done) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!done()) {
    if (std::chrono::steady_clock::now() > limit)
      throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace statecraft
