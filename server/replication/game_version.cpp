#include "server/replication/game_version.h"

#include <set>
#include <stdexcept>

#include "proto/connection.pb.h"
#include "server/replication/manifest.h"
#include "server/replication/scenery.h"
#include "shared/base/format.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

SharedMessage Encode(const wire::ServerMessage& message) {
  if (message.ByteSizeLong() > kLargestServerMessage)
    throw std::runtime_error("the game's names and clips come to more than the limit of 16 MiB");
  return Share(message);
}

}  // namespace

GameVersion::GameVersion(std::shared_ptr<const Game> loaded, Sources its_sources)
    : game(std::move(loaded)), sources(std::move(its_sources)) {
  std::set<std::string> hashes;
  for (const auto& [path, content] : sources.files) hashes.insert(ToHex(HashOf(content)));
  version = ToHex(HashOf(Join(hashes, ""))).substr(0, 12);

  MapPackage package;
  std::vector<AssetNote> notes(1 + game->images.all().size() + game->images.sounds().size());
  package.assets.resize(notes.size());
  package.hashes.resize(notes.size());
  wire::ServerMessage message;
  const auto set_asset = [&](size_t index, const std::string& content) {
    notes[index] = {HashOf(content), content.size()};
    package.hashes[index] = notes[index].hash;
    message.set_asset(content);
    package.assets[index] = Encode(message);
  };
  size_t next = 1;
  for (const Images::Image& image : game->images.all()) set_asset(next++, image.png);
  for (const std::string& sound : game->images.sounds()) set_asset(next++, sound);
  for (const Map& map : game->maps) {
    set_asset(0, EncodeScenery(*game, map));
    message.set_manifest(EncodeManifest(*game, map, notes));
    package.manifest = Encode(message);
    packages.push_back(std::make_shared<const MapPackage>(package));
  }
}

}  // namespace statecraft
