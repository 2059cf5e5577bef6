#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace statecraft {

/// An IPv6 address, or an IPv4 one in its mapped form.
using Ip = std::array<uint8_t, 16>;

inline bool IsV4(const Ip& ip) {
  constexpr std::array<uint8_t, 12> kMapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
  return std::ranges::equal(std::span(ip).first<kMapped.size()>(), kMapped);
}

}  // namespace statecraft
