// The framing of a recording, which proto/recording.proto describes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace statecraft {

namespace wire {
class Chunk;
}

inline constexpr std::string_view kRecordingHeader = "statecraft-recording 2\n";

/// As it goes in the file. Throws std::runtime_error if it is too large.
std::string PackChunk(const wire::Chunk& chunk);

class ChunkReader {
 public:
  /// Throws std::runtime_error if the file cannot be read, or is no recording that this build
  /// knows.
  explicit ChunkReader(const std::filesystem::path& file);

  /// False at the end of what can be read; fault() then says whether that is the file's end.
  bool Next(wire::Chunk& chunk);
  /// Of the chunk that Next will read.
  uint64_t offset() const { return offset_; }
  void Seek(uint64_t offset) { offset_ = offset; }

  enum class Fault : uint8_t { kNone, kCutShort, kDamaged };
  Fault fault() const { return fault_; }

 private:
  std::ifstream file_;
  uint64_t size_ = 0;
  uint64_t offset_ = 0;
  Fault fault_ = Fault::kNone;
};

/// What to add to a sentence on how much of a file was read.
inline const char* EndingOf(ChunkReader::Fault fault) {
  if (fault == ChunkReader::Fault::kNone) return "";
  return fault == ChunkReader::Fault::kCutShort ? "; the file is cut short after that"
                                                : "; the file is damaged after that";
}

}  // namespace statecraft
