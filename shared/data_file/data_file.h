// Reading the files that users write.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "shared/data/node.h"

namespace statecraft {

/// Each of these gives nothing, after reporting why, if the file cannot be read or parsed.
/// `named_at` is where the file was asked for.
std::optional<Node> ReadToml(const std::filesystem::path& path, Place named_at, Problems& problems);
std::optional<std::string> ReadContentFile(const std::filesystem::path& path, size_t most_bytes,
                                           Place named_at, Problems& problems);

/// A folder's files with this extension, by their folded names without it. It may be missing.
std::map<std::string, std::filesystem::path> ListFiles(const std::filesystem::path& folder,
                                                       std::string_view extension, Place named_at,
                                                       Problems& problems);

}  // namespace statecraft
