#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace statecraft {

/// Reads a whole file. Throws std::runtime_error, naming the file and the cause, if it cannot or if
/// the file is larger than `most_bytes`.
std::string ReadFile(const std::filesystem::path& path, size_t most_bytes);

/// Replaces a file's content. Throws std::runtime_error, naming the file and the cause.
void WriteFile(const std::filesystem::path& path, std::string_view content);
/// Throws as WriteFile would, but keeps what the file holds. A missing file is made empty.
void CheckWritable(const std::filesystem::path& path);

/// Makes a file that only its owner can read, and its folders. The file appears whole or not at
/// all, and one that exists already is left as it is. Throws std::runtime_error.
void CreatePrivateFile(const std::filesystem::path& path, std::string_view content);

/// Where keys are kept: `chosen` if it is not empty, and else "statecraft" in the XDG state folder.
std::filesystem::path StateFolder(const std::filesystem::path& chosen);
/// The same for what can be fetched again, in the XDG cache folder.
std::filesystem::path CacheFolder(const std::filesystem::path& chosen);

}  // namespace statecraft
