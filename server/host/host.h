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
  /// Call a few times a second, with what the process has and could still get. If rooms have grown
  /// until that is all but nothing, each worker closes its largest.
  void SetMemory(uint64_t used, uint64_t free);
  /// Takes the place of the bans that there were, and drops whoever is now banned.
  void SetBans(BanList bans);

  Shard::Mailboxes mailboxes;

 private:
  void PostToAll(const std::function<void(Shard&, Time)>& task);
};

}  // namespace statecraft
