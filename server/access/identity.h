#pragma once

#include <filesystem>

#include "shared/transport/keys.h"

namespace statecraft {

/// The key by which clients know this server. It is kept in `state_folder`, and made on first use.
/// Throws std::runtime_error if the file cannot be made or is damaged; it is never replaced.
KeyPair LoadIdentity(const std::filesystem::path& state_folder);

}  // namespace statecraft
