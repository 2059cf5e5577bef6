#include "server/recording/chunks.h"

#include <zstd.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "proto/recording.pb.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr size_t kSizeBytes = 4;
constexpr size_t kLargestChunk = size_t{1} << 30;

}  // namespace

std::string PackChunk(const wire::Chunk& chunk) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  if (chunk.ByteSizeLong() > kLargestChunk)
    throw std::runtime_error("the game's files are over the limit of 1 GiB");
  const std::string plain = chunk.SerializeAsString();
  std::string packed(kSizeBytes + ZSTD_compressBound(plain.size()), '\0');
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // Below 0 it skips the entropy coding, which would cost a small chunk more than all the rest.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, chunk.has_stretch() ? -1 : 3);
  const size_t size = ZSTD_compress2(context.get(), &packed[kSizeBytes], packed.size() - kSizeBytes,
                                     plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  for (size_t i = 0; i < kSizeBytes; ++i) packed[i] = static_cast<char>(size >> 8 * i);
  packed.resize(kSizeBytes + size);
  return packed;
}

ChunkReader::ChunkReader(const std::filesystem::path& file) : offset_(kRecordingHeader.size()) {
  const auto fail = [&](std::string_view why) {
    return std::runtime_error(Format("cannot read {}: {}", file.string(), why));
  };
  std::error_code error;
  size_ = file_size(file, error);
  if (error) throw fail(error.message());
  file_.open(file, std::ios::binary);
  if (!file_) throw fail(std::generic_category().message(errno));
  std::string header(kRecordingHeader.size(), '\0');
  file_.read(header.data(), std::ssize(header));
  if (header == kRecordingHeader || header == "statecraft-recording 1\n") return;
  const std::string_view name = kRecordingHeader.substr(0, kRecordingHeader.find(' '));
  throw fail(header.starts_with(name) ? "it is a recording from a newer server"
                                      : "it is not a recording");
}

bool ChunkReader::Next(wire::Chunk& chunk) {
  fault_ = offset_ == size_ ? Fault::kNone : Fault::kCutShort;
  std::array<char, kSizeBytes> head{};
  file_.clear();
  if (!file_.seekg(static_cast<std::streamoff>(offset_)).read(head.data(), head.size()))
    return false;
  size_t size = 0;
  for (size_t i = 0; i < kSizeBytes; ++i) size |= size_t{static_cast<uint8_t>(head[i])} << 8 * i;
  if (offset_ + kSizeBytes + size > size_) return false;
  std::string packed(size, '\0');
  if (!file_.read(packed.data(), std::ssize(packed))) return false;

  fault_ = Fault::kDamaged;
  const uint64_t plain_size = ZSTD_getFrameContentSize(packed.data(), size);
  if (plain_size > kLargestChunk) return false;
  std::string plain(plain_size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), size) != plain_size ||
      !chunk.ParseFromString(plain))
    return false;
  fault_ = Fault::kNone;
  offset_ += kSizeBytes + size;
  return true;
}

}  // namespace statecraft
