// The large things that many recordings have in common.

#pragma once

#include <filesystem>
#include <string>

#include "server/recording/chunks.h"

namespace statecraft {

/// A game's art, or any one of its files, is shared if it comes to more than this.
inline constexpr size_t kLargestUnshared = size_t{256} << 10;

/// Of the file `name` that the recordings in `folder` share.
inline std::filesystem::path SharedFile(const std::filesystem::path& folder,
                                        const std::string& name) {
  return folder / "shared" / name;
}

/// Puts into a chunk of this recording what it has left to shared files. Throws std::runtime_error
/// if one is missing.
void TakeInSharedFiles(wire::Chunk& chunk, const std::filesystem::path& recording);

/// Writes a copy of a recording that needs no other file, and says how the recording ended. Throws
/// std::runtime_error.
ChunkReader::Fault PackRecording(const std::filesystem::path& recording,
                                 const std::filesystem::path& copy);

}  // namespace statecraft
