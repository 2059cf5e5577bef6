#include "server/web/site.h"

#include <zlib.h>

#include <algorithm>
#include <ranges>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/transport/keys.h"

namespace statecraft {

namespace {

const char* TypeOf(const std::filesystem::path& file) {
  static const std::map<std::string, const char*> types = {
      {".css", "text/css"},         {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript"},   {".png", "image/png"},
      {".svg", "image/svg+xml"},    {".txt", "text/plain; charset=utf-8"},
      {".wasm", "application/wasm"}};
  const auto found = types.find(file.extension());
  return found != types.end() ? found->second : "application/octet-stream";
}

std::string Gzip(std::string content) {
  constexpr int kWithGzipHeader = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string gzipped(deflateBound(&stream, content.size()), 0);
  stream.next_in = reinterpret_cast<Bytef*>(content.data());
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(gzipped.data());
  stream.avail_out = gzipped.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return gzipped.substr(0, stream.total_out);
}

}  // namespace

bool Lists(std::string_view header, std::string_view item) {
  return std::ranges::any_of(header | std::views::split(','), [&](const auto& part) {
    const std::string_view entry(part);
    const size_t weight = entry.find("q=");
    return Fold(Trim(entry.substr(0, entry.find(';')))) == item &&
           (weight == std::string_view::npos || ParseNumber(Trim(entry.substr(weight + 2))) != 0);
  });
}

Site::Site(const std::filesystem::path& folder) {
  constexpr size_t kLargestFile = 16 << 20;
  if (!std::filesystem::is_regular_file(folder / "index.html")) return;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string content = ReadFile(entry.path(), kLargestFile);
    files_["/" + entry.path().lexically_relative(folder).generic_string()] = {
        TypeOf(entry.path()), content, Gzip(content),
        Format("\"{}\"", ToHex(HashOf(content)).substr(0, 16))};
  }
}

HttpReply Site::Answer(const HttpRequest& request) const {
  if (empty())
    return HttpReply::Error(
        503,
        "this server takes WebSocket connections, but has no web player; build one with ./dev web");
  const auto found = files_.find(request.path == "/" ? "/index.html" : request.path);
  if (found == files_.end()) return HttpReply::Error(404, "there is no such page");
  const File& file = found->second;
  // The names in that folder have a hash of the content.
  const bool immutable = request.path.starts_with("/assets/");
  HttpReply reply{
      .type = file.type,
      .headers = {{"Cache-Control", immutable ? "max-age=31536000, immutable" : "no-cache"},
                  {"ETag", "W/" + file.tag},
                  {"Vary", "Accept-Encoding"}}};
  const bool gzip = Lists(request.Header("accept-encoding"), "gzip");
  if (gzip) reply.headers["Content-Encoding"] = "gzip";
  reply.lasting_body = gzip ? file.gzipped : file.content;
  // The library leaves the body out of such a reply.
  if (request.Header("if-none-match").contains(file.tag)) reply.status = 304;
  return reply;
}

}  // namespace statecraft
