#pragma once

#include "server/host/shard.h"

namespace statecraft {

/// A server's shared state, and the way to its shards from other threads. None of its calls waits
/// for them. Safe from any thread.
class Host : public ServerState {
 public:
  Host(std::shared_ptr<const GameVersion> version, HostSettings host_settings)
      : ServerState(std::move(version), std::move(host_settings)), mailboxes(settings.workers) {}

  /// New rooms play it, and the others go over to it within a third of a second.
  void Reload(std::shared_ptr<const GameVersion> version);
  /// Says a line to every room, or only to the one with this id.
  void Announce(const std::string& text, std::optional<uint64_t> room = std::nullopt);
  /// Takes the place of the bans that there were, and drops whoever is now banned.
  void SetBans(BanList bans);

  Shard::Mailboxes mailboxes;

 private:
  void PostToAll(const std::function<void(Shard&, Time)>& task);
};

}  // namespace statecraft
