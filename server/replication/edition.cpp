#include "server/replication/edition.h"

#include <stdexcept>

#include "proto/connection.pb.h"
#include "server/replication/manifest.h"
#include "server/replication/scenery.h"
#include "shared/net/packet.h"

namespace statecraft {
namespace {

SharedMessage Encode(const wire::ServerMessage& message) {
  if (message.ByteSizeLong() > kLargestServerMessage)
    throw std::runtime_error("the game's names and clips come to more than the limit of 16 MiB");
  return Share(message);
}

}  // namespace

Edition::Edition(std::shared_ptr<const Game> loaded) : game(std::move(loaded)) {
  Staging staging;
  std::vector<AssetNote> notes(game->images.all().size() + 1);
  staging.assets.resize(notes.size());
  wire::ServerMessage message;
  const auto set_asset = [&](size_t index, const std::string& content) {
    notes[index] = {HashOf(content), content.size()};
    message.set_asset(content);
    staging.assets[index] = Encode(message);
  };
  for (size_t i = 1; i < notes.size(); ++i) set_asset(i, game->images.all()[i - 1].png);
  for (const Map& map : game->maps) {
    set_asset(0, EncodeScenery(*game, map));
    message.set_manifest(EncodeManifest(*game, map, notes));
    staging.manifest = Encode(message);
    stagings.push_back(std::make_shared<const Staging>(staging));
  }
}

}  // namespace statecraft
