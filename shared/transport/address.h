#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace statecraft {

inline constexpr uint16_t kDefaultPort = 7350;

/// An IPv6 address, or an IPv4 one in its mapped form.
using Ip = std::array<uint8_t, 16>;

/// Reads a numeric IPv4 or IPv6 address.
std::optional<Ip> ParseIp(std::string_view text);
std::string ToString(const Ip& ip);
bool IsV4(const Ip& ip);

/// Where a client's datagrams come from and go to, as a server sees it.
struct Route {
  Ip remote{};
  /// The address that the client sent to, which answers must come from.
  Ip local{};
  /// The interface of a link-local address.
  uint32_t scope = 0;
  uint16_t port = 0;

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
