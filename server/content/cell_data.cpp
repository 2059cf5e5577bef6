#include "server/content/cell_data.h"

#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include <charconv>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using ByteList = std::vector<uint8_t>;

std::optional<ByteList> FromBase64(std::string_view text) {
  ByteList bytes(text.size() / 4 * 3 + 3);
  size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

// Each writes no more than the size that is expected, so a compression bomb costs nothing.
std::optional<ByteList> Inflate(ByteList& packed, size_t size) {
  constexpr int kZlibOrGzip = 32;
  ByteList bytes(size);
  z_stream stream{.next_in = packed.data(),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = bytes.data(),
                  .avail_out = static_cast<uInt>(size)};
  if (inflateInit2(&stream, MAX_WBITS + kZlibOrGzip) != Z_OK) return std::nullopt;
  const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return whole ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<ByteList> Unzstd(const ByteList& packed, size_t size) {
  ByteList bytes(size);
  const bool whole = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size;
  return whole ? std::optional(std::move(bytes)) : std::nullopt;
}

std::vector<uint32_t> FromBinary(const Field& data, const Field& layer, size_t count) {
  static const std::vector<std::string> methods = {"", "zlib", "gzip", "zstd"};
  const size_t method = layer["compression"].Choice("compression", methods).value_or(0);
  std::optional<ByteList> bytes = FromBase64(Trim(data.node().text));
  if (bytes && method != 0)
    bytes = method == 3 ? Unzstd(*bytes, count * 4) : Inflate(*bytes, count * 4);
  if (!bytes || bytes->size() % 4 != 0) return {};
  std::vector<uint32_t> cells(bytes->size() / 4);
  for (size_t i = 0; i < bytes->size(); ++i) cells[i / 4] |= uint32_t{(*bytes)[i]} << (8 * (i % 4));
  return cells;
}

std::vector<uint32_t> FromCsv(std::string_view text) {
  std::vector<uint32_t> cells;
  const char* const end = text.data() + text.size();
  for (const char* at = std::to_address(text.begin()); at != end;) {
    if (*at == ',' || *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
      ++at;
      continue;
    }
    const auto [next, error] = std::from_chars(at, end, cells.emplace_back());
    if (error != std::errc()) return {};
    at = next;
  }
  return cells;
}

}  // namespace

std::vector<uint32_t> ReadCells(const Field& data, const Field& layer, size_t count) {
  if (!data.Required()) return {};
  std::vector<uint32_t> cells = data.node().cells;
  if (data.Is(Node::Type::kText)) {
    cells = layer["encoding"].Text() == "csv" ? FromCsv(data.node().text)
                                              : FromBinary(data, layer, count);
  }
  if (cells.size() == count && data.node().children.empty()) return cells;
  data.Error(
      Format("the layer '{}' should have {} tile ids here, but {}", layer["name"].Text(), count,
             cells.empty() || cells.size() == count ? "its data is damaged or of another size"
                                                    : Format("has {}", cells.size())));
  return {};
}

}  // namespace statecraft
