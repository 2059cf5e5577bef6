#include "tests/support/served.h"

#include <zlib.h>

#include <ranges>

#include "proto/connection.pb.h"
#include "shared/base/random.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

wire::ServerMessage Opened(const SharedMessage& bytes) {
  wire::ServerMessage message;
  message.ParseFromString(*bytes);
  return message;
}

}  // namespace

Served::Served(const std::string& folder)
    : game_version(LoadFromSource(folder)),
      manifest(Opened(game_version.packages[0]->manifest).manifest()),
      catalog(Catalog::Decode(manifest)) {
  assets.reserve(game_version.packages[0]->assets.size());
  for (const SharedMessage& asset :
       game_version.packages[0]->assets | std::views::take(catalog.assets.size()))
    assets.push_back(Opened(asset).asset());
  uLongf size = 1 << 22;
  scenery.resize(size);
  uncompress(reinterpret_cast<Bytef*>(scenery.data()), &size, AsBytes(assets[0]).data(),
             assets[0].size());
  scenery.resize(size);
}

std::string Packed(const std::string& plain, int level) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, AsBytes(plain).data(), plain.size(),
            level);
  packed.resize(size);
  return packed;
}

std::string FakePng(size_t bytes, char side_high_byte) {
  std::string png("\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\0\x10\0\0\0\x10", 24);
  png[18] = side_high_byte;
  for (Random random(bytes); png.size() < bytes;) png += static_cast<char>(random.Next());
  return png;
}

}  // namespace statecraft
