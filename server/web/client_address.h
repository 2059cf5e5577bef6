#pragma once

#include <span>

#include "server/access/address_range.h"
#include "server/http/http_server.h"

namespace statecraft {

/// What all count as whose request came by way of this machine, from an address that is not known.
/// It has the limits of any other address, which loopback does not.
inline constexpr Ip kUnknownAddress = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0, 0, 0, 0};

/// Whom a request is from. X-Forwarded-For is believed only as far as `proxies` wrote it.
Ip ClientAddress(const HttpRequest& request, std::span<const AddressRange> proxies);

}  // namespace statecraft
