#include "shared/platform/resolve_host.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <stdexcept>

#include "shared/base/format.h"

namespace statecraft {

std::vector<std::string> ResolveHost(const std::string& host) {
  asio::io_context io;
  std::error_code error;
  std::vector<std::string> addresses;
  for (const auto& entry :
       asio::ip::udp::resolver(io).resolve(host, "", asio::ip::udp::resolver::flags(), error)) {
    const asio::ip::address address = entry.endpoint().address();
    addresses.insert(address.is_v4() ? addresses.begin() : addresses.end(), address.to_string());
  }
  if (addresses.empty())
    throw std::runtime_error(Format("cannot find the host '{}': {}", host, error.message()));
  return addresses;
}

}  // namespace statecraft
