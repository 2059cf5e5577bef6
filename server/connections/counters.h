#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>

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
};

inline constexpr auto kDropNames = std::to_array<std::string_view>(
    {"malformed", "unknown_connection", "not_authentic", "too_many_handshakes", "too_fast"});

/// Why a client did not get what it asked for.
enum class Denial : uint8_t {
  kFull,
  kTooManyRooms,
  kLocked,
  kBadRequest,
  kBanned,
  kPassword,
  kToken,
  kInvite,
  kTooManyTries,
  kTooManyConnections,
  kReplaced,
  kKicked,
  kDraining,
  kNoDirectory,
  kChat,
  kCommand,
  kDownloads,
  kBacklog,
};

inline constexpr auto kDenialNames = std::to_array<std::string_view>(
    {"full", "too_many_rooms", "locked", "bad_request", "banned", "password", "token", "invite",
     "too_many_tries", "too_many_connections", "replaced", "kicked", "draining", "no_directory",
     "chat", "command", "downloads", "backlog"});

struct Refusal {
  Denial why = Denial::kBadRequest;
  /// For the client's user to read.
  std::string words;
};

inline Refusal Replaced() {
  return {Denial::kReplaced, "this player has joined again from elsewhere"};
}
inline Refusal Unexpected() {
  return {Denial::kBadRequest, "the client sent a message that was not expected"};
}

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

  void Count(Drop why) { ++drops[static_cast<size_t>(why)]; }
  void Count(Denial why) { ++denials[static_cast<size_t>(why)]; }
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
