#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

#include "server/access/refusal.h"

namespace statecraft {

/// Why a datagram was dropped.
enum class Drop : uint8_t {
  kMalformed,
  kUnknownConnection,
  /// Forged, damaged or a repeat.
  kNotAuthentic,
  kTooManyHandshakes,
  /// Over its connection's limit of packets or bytes.
  kTooFast,
  /// By the kernel, before it was read.
  kReceiveBuffer,
  kSendFailed,
  /// On its way to another worker.
  kForwardQueue,
};

inline constexpr auto kDropNames = std::to_array<std::string_view>(
    {"malformed", "unknown_connection", "not_authentic", "too_many_handshakes", "too_fast",
     "receive_buffer_full", "send_failed", "forward_queue_full"});

/// One worker's totals.
struct Counters {
  uint64_t joins = 0;
  uint64_t resumes = 0;
  uint64_t redirections = 0;
  uint64_t address_changes = 0;
  /// UDP payloads.
  uint64_t bytes_in = 0;
  uint64_t packets_in = 0;
  std::array<uint64_t, kDropNames.size()> drops{};
  std::array<uint64_t, kDenialNames.size()> denials{};

  void Count(Drop why) { ++drops[std::to_underlying(why)]; }
  void Count(Denial why) { ++denials[std::to_underlying(why)]; }
  uint64_t dropped() const { return std::reduce(drops.begin(), drops.end()); }

  Counters& operator+=(const Counters& other) {
    for (const auto total :
         {&Counters::joins, &Counters::resumes, &Counters::redirections, &Counters::address_changes,
          &Counters::bytes_in, &Counters::packets_in}) {
      this->*total += other.*total;
    }
    for (size_t i = 0; i < drops.size(); ++i) drops[i] += other.drops[i];
    for (size_t i = 0; i < denials.size(); ++i) denials[i] += other.denials[i];
    return *this;
  }
};

}  // namespace statecraft
