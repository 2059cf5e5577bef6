#include "server/host/commons.h"

#include "proto/connection.pb.h"
#include "server/replication/assets.h"
#include "server/replication/manifest.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

std::shared_ptr<const std::string> Encode(const wire::ServerMessage& message) {
  if (message.ByteSizeLong() > kLargestServerMessage) {
    throw std::runtime_error("the game's names and clips come to more than the limit of 16 MiB");
  }
  return std::make_shared<const std::string>(message.SerializeAsString());
}

}  // namespace

Commons::Commons(std::shared_ptr<const Game> hosted_game, const HostSettings& host_settings)
    : game(std::move(hosted_game)),
      settings(host_settings),
      directory({game->room_size, game->spectators, settings.most_players}, settings.workers),
      mailboxes(settings.workers) {
  std::vector<std::string> contents = EncodeAssets(*game);
  wire::ServerMessage message;
  message.set_manifest(EncodeManifest(*game, contents));
  manifest = Encode(message);
  for (std::string& content : contents) {
    message.set_asset(std::move(content));
    assets.push_back(Encode(message));
  }
}

uint64_t RoomSeed(uint64_t server_seed, std::string_view name) {
  uint64_t seed = server_seed;
  for (const char c : Fold(name)) seed = Mix(seed, static_cast<uint8_t>(c));
  return seed;
}

}  // namespace statecraft
