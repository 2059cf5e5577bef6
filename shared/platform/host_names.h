#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/ip.h"

namespace statecraft {

/// Reads a numeric IPv4 or IPv6 address.
std::optional<Ip> ParseIp(std::string_view text);
std::string ToString(const Ip& ip);

/// The addresses that a name stands for, IPv4 first. It waits for the name server, and
/// throws std::runtime_error if there are none.
std::vector<std::string> ResolveHost(const std::string& host);
/// The same without waiting. A name that is not numeric gets a thread of its own, which ends by
/// itself, so the future can be dropped at any time.
std::future<std::vector<std::string>> ResolveHostInBackground(const std::string& host);

}  // namespace statecraft
