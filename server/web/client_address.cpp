#include "server/web/client_address.h"

#include <algorithm>
#include <stdexcept>

#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {

namespace {

// Of "host" or "host:port"; empty if it is neither.
std::string HostIn(std::string_view text) {
  try {
    return text.empty() || (text.starts_with(':') && !text.starts_with("::"))
               ? ""
               : HostPort::Parse(text).host;
  } catch (const std::runtime_error&) {
    return "";
  }
}

// Whether a request from loopback was made for somebody else: by a proxy, or by another site's
// page.
bool IsRelayed(const HttpRequest& request) {
  if (std::ranges::any_of(std::array{"x-forwarded-for", "x-real-ip", "forwarded", "via"},
                          [&](const char* name) { return request.headers.contains(name); }))
    return true;
  const std::string origin = request.Header("origin");
  const size_t scheme = origin.find("://");
  return !origin.empty() &&
         (scheme == std::string::npos || !NamesLoopback(HostIn(origin.substr(scheme + 3))));
}

}  // namespace

Ip ClientAddress(const HttpRequest& request, std::span<const AddressRange> proxies) {
  const auto is_proxy = [&](const Ip& ip) {
    return std::ranges::any_of(proxies, [&](const AddressRange& it) { return it.Holds(ip); });
  };
  const std::string header = request.Header("x-forwarded-for");
  if (header.empty() || !is_proxy(request.peer))
    return IsLoopback(request.peer) && IsRelayed(request) ? kUnknownAddress : request.peer;
  // Each proxy adds to the end the address that it heard from, and the client can write the rest.
  for (std::string_view rest = header;;) {
    const size_t comma = rest.rfind(',');
    const std::optional<Ip> hop = ParseIp(HostIn(Trim(rest.substr(comma + 1))));
    if (!hop) return kUnknownAddress;
    if (!is_proxy(*hop) || comma == std::string_view::npos) return *hop;
    rest = rest.substr(0, comma);
  }
}

}  // namespace statecraft
