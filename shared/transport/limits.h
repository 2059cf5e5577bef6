#pragma once

#include <chrono>
#include <cstddef>

namespace statecraft {

/// In bytes.
inline constexpr size_t kLargestDatagram = 1200;
inline constexpr size_t kLongestName = 64;
inline constexpr size_t kLongestChat = 400;

/// After this, a connection that has no seat is given up.
inline constexpr std::chrono::seconds kSilenceLimit{10};

}  // namespace statecraft
