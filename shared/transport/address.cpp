#include "shared/transport/address.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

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
