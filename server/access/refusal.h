#pragma once

#include <array>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>

namespace statecraft {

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
  kOverloaded,
  kNoMemory,
};

inline constexpr auto kDenialNames = std::to_array<std::string_view>(
    {"full",     "too_many_rooms", "locked",   "bad_request",    "banned",
     "password", "token",          "invite",   "too_many_tries", "too_many_connections",
     "replaced", "kicked",         "draining", "no_directory",   "chat",
     "command",  "downloads",      "backlog",  "overloaded",     "no_memory"});

struct Refusal {
  Denial why = Denial::kBadRequest;
  /// For the client's user to read.
  std::string words;
};

/// Whether something may go ahead.
using Verdict = std::expected<void, Refusal>;

inline std::unexpected<Refusal> Deny(Denial why, std::string words) {
  return std::unexpected(Refusal{why, std::move(words)});
}

inline Refusal Replaced() {
  return {Denial::kReplaced, "this player has joined again from elsewhere"};
}
inline Refusal NoMemory() {
  return {Denial::kNoMemory, "the server is full: it has no memory for more players"};
}

inline Refusal OutOfTurn() {
  return {Denial::kBadRequest, "the client sent a message that was not expected"};
}

}  // namespace statecraft
