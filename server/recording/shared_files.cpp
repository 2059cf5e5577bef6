#include "server/recording/shared_files.h"

#include <stdexcept>
#include <utility>

#include "proto/recording.pb.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"
#include "shared/transport/keys.h"

namespace statecraft {

namespace {

std::string ReadShared(const std::filesystem::path& recording, const std::string& name) {
  if (!KeyFromHex(name)) throw std::runtime_error("the recording makes no sense");
  try {
    return ReadFile(SharedFile(canonical(recording).parent_path(), name), size_t{1} << 30);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        Format("the recording needs the folder 'shared' that it was made beside, "
               "where 'replay --pack' makes a copy that stands alone; {}",
               error.what()));
  }
}

}  // namespace

void TakeInSharedFiles(wire::Chunk& chunk, const std::filesystem::path& recording) {
  if (chunk.has_content()) {
    for (wire::Content::File& file : *chunk.mutable_content()->mutable_files()) {
      if (!file.shared().empty()) file.set_content(ReadShared(recording, file.shared()));
      file.clear_shared();
    }
  }
  if (!chunk.has_scene()) return;
  wire::RecordedScene& scene = *chunk.mutable_scene();
  for (const auto& [index, name] : scene.shared()) {
    if (std::cmp_less(index, scene.assets_size()))
      scene.set_assets(static_cast<int>(index), ReadShared(recording, name));
  }
  scene.clear_shared();
}

ChunkReader::Fault PackRecording(const std::filesystem::path& recording,
                                 const std::filesystem::path& copy) {
  if (exists(copy)) throw std::runtime_error(copy.string() + " exists already");
  ChunkReader reader(recording);
  std::string bytes(kRecordingHeader);
  for (wire::Chunk chunk; reader.Next(chunk);) {
    TakeInSharedFiles(chunk, recording);
    bytes += PackChunk(chunk);
  }
  CreatePrivateFile(copy, bytes);
  return reader.fault();
}

}  // namespace statecraft
