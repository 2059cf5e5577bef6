#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "shared/transport/address.h"
#include "shared/transport/keys.h"

namespace statecraft {

/// Pins a server's key on first use, in a file under `state_folder`. Returns why not to go on if
/// the key has changed since, or the pin cannot be kept.
std::optional<std::string> CheckPinnedKey(const std::filesystem::path& state_folder,
                                          const HostPort& server, const Key& key);

}  // namespace statecraft
