#pragma once

#include <cstdint>
#include <string>

namespace statecraft {

/// Why a connection is over.
struct Ending {
  enum class Reason : uint8_t {
    kLeft,
    kUnreachable,
    kWrongVersion,
    kWrongKey,
    kFull,
    kRefused,
    kServerStopped,
    kTimedOut,
    kKicked,
    /// The server sent something that cannot be right.
    kBadServer,
  };

  Reason reason = Reason::kLeft;
  /// One line, for people to read.
  std::string message;
};

}  // namespace statecraft
