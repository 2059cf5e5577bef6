#include "shared/platform/host_names.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <stdexcept>
#include <thread>

#include "shared/base/format.h"
#include "shared/platform/system.h"

namespace statecraft {

std::optional<Ip> ParseIp(std::string_view text) {
  std::error_code error;
  const asio::ip::address address = asio::ip::make_address(std::string(text), error);
  if (error) return std::nullopt;
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4()))
      .to_bytes();
}

std::string ToString(const Ip& ip) {
  const asio::ip::address_v6 address(ip);
  return IsV4(ip) ? make_address_v4(asio::ip::v4_mapped, address).to_string() : address.to_string();
}

std::vector<std::string> ResolveHost(const std::string& host) {
  asio::io_context io;
  std::error_code error;
  std::vector<std::string> addresses;
  for (const auto& entry : asio::ip::udp::resolver(io).resolve(
           host, "0", asio::ip::udp::resolver::numeric_service, error)) {
    const asio::ip::address address = entry.endpoint().address();
    addresses.insert(address.is_v4() ? addresses.begin() : addresses.end(), address.to_string());
  }
  if (addresses.empty())
    throw std::runtime_error(Format("cannot find the host '{}': {}", host, error.message()));
  return addresses;
}

std::future<std::vector<std::string>> ResolveHostInBackground(const std::string& host) {
  std::packaged_task<std::vector<std::string>()> task([host] { return ResolveHost(host); });
  std::future<std::vector<std::string>> addresses = task.get_future();
  if (ParseIp(host)) {
    task();
  } else {
    KeepLibraryLoaded();
    std::thread(std::move(task)).detach();
  }
  return addresses;
}

}  // namespace statecraft
