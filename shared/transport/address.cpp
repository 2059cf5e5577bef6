#include "shared/transport/address.h"

#include <asio/ip/address.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

std::optional<Ip> ParseIp(std::string_view text) {
  std::error_code error;
  const asio::ip::address address = asio::ip::make_address(std::string(text), error);
  if (error) return std::nullopt;
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4()))
      .to_bytes();
}

bool IsV4(const Ip& ip) { return asio::ip::address_v6(ip).is_v4_mapped(); }

std::string ToString(const Ip& ip) {
  const asio::ip::address_v6 address(ip);
  return IsV4(ip) ? make_address_v4(asio::ip::v4_mapped, address).to_string() : address.to_string();
}

HostPort HostPort::Parse(std::string_view text, uint16_t usual_port) {
  HostPort result{.port = usual_port};
  std::string_view host = Trim(text);
  if (std::ranges::count(host, ':') == 1 || host.contains("]:")) {
    const size_t colon = host.rfind(':');
    const double port = ParseNumber(host.substr(colon + 1)).value_or(0);
    if (port < 1 || port > UINT16_MAX || port != std::floor(port)) {
      throw std::runtime_error(
          Format("'{}' is not HOST:PORT with a port from 1 to 65535", Printable(text)));
    }
    result.port = static_cast<uint16_t>(port);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!host.empty()) result.host = host;
  return result;
}

std::string HostPort::ToString() const {
  return !host.contains(':') ? Format("{}:{}", host, port) : Format("[{}]:{}", host, port);
}

}  // namespace statecraft
