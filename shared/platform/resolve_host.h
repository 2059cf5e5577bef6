#pragma once

#include <string>
#include <vector>

namespace statecraft {

/// The addresses that a name stands for, IPv4 first. It waits for the name server, and
/// throws std::runtime_error if there are none.
std::vector<std::string> ResolveHost(const std::string& host);

}  // namespace statecraft
