#pragma once

#include <filesystem>
#include <string_view>

#include "shared/transport/keys.h"

namespace statecraft {

/// The key in the file at `path`, which is first made with `fresh` if it does not exist. The file
/// is one line: `label`, the format's version (1), and the key in hex. Throws std::runtime_error if
/// it cannot be made or is damaged.
Key KeepKey(const std::filesystem::path& path, std::string_view label, const Key& fresh);

}  // namespace statecraft
