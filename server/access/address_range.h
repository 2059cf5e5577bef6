#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "shared/transport/address.h"

namespace statecraft {

/// The addresses that share their first `bits` with `first`.
struct AddressRange {
  /// Of the 128; an IPv4 range has 96 more than it is written with.
  int bits = 0;
  Ip first{};

  auto operator<=>(const AddressRange&) const = default;

  static AddressRange Around(const Ip& ip, int bits);
  /// What counts as one address: an IPv4 address, or an IPv6 /64.
  static AddressRange Of(const Ip& ip) { return Around(ip, IsV4(ip) ? 128 : 64); }
  /// Reads "203.0.113.0/24", "2001:db8::/32", or an address, for its range by Of. Throws
  /// std::runtime_error.
  static AddressRange Parse(std::string_view text);

  bool Holds(const Ip& ip) const { return Around(ip, bits) == *this; }
  std::string ToString() const;
};

bool IsLoopback(const Ip& ip);
/// Whether a host is "localhost" or a loopback address.
bool NamesLoopback(const std::string& host);

}  // namespace statecraft
