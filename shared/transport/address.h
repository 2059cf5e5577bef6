#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shared/base/ip.h"

namespace statecraft {

inline constexpr uint16_t kDefaultPort = 7350;

/// Where a client's datagrams come from and go to, as a server sees it.
struct Route {
  Ip remote{};
  /// The address that the client sent to, which answers must come from.
  Ip local{};
  /// The interface of a link-local address.
  uint32_t scope = 0;
  uint16_t port = 0;
  /// Which WebSocket it is; 0 for UDP.
  uint32_t stream = 0;
  bool operator==(const Route&) const = default;
};

/// A server as a user names it.
struct HostPort {
  std::string host = "127.0.0.1";
  uint16_t port = kDefaultPort;

  /// Reads "host", "host:port", ":port", "::1" or "[::1]:port". Throws std::runtime_error.
  static HostPort Parse(std::string_view text, uint16_t usual_port = kDefaultPort);
  std::string ToString() const;
};

}  // namespace statecraft
