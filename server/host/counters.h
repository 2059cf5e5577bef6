#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace statecraft {

/// Why a datagram was dropped.
enum class Drop : uint8_t {
  kMalformed,
  kUnknownConnection,
  kWrongAddress,
  /// Forged, damaged or a repeat.
  kNotAuthentic,
  kTooManyHandshakes,
};

inline constexpr std::array<std::string_view, 5> kDropNames = {
    "malformed", "unknown connection", "wrong address", "not authentic or repeated",
    "too many handshakes"};

/// One worker's totals.
struct Counters {
  uint64_t joins = 0;
  std::array<uint64_t, kDropNames.size()> drops{};

  void Count(Drop why) { ++drops[static_cast<size_t>(why)]; }
  uint64_t dropped(Drop why) const { return drops[static_cast<size_t>(why)]; }
  uint64_t dropped() const { return std::reduce(drops.begin(), drops.end()); }
};

}  // namespace statecraft
