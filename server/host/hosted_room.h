#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "server/host/commons.h"
#include "server/host/outlet.h"

namespace statecraft {

namespace wire {
class Input;
}

/// A room together with its clients: their input goes in, and their snapshots come out.
class HostedRoom {
 public:
  /// How far ahead a loop over the peers starts to load them. More would overflow the processor's
  /// queue of loads.
  static constexpr size_t kWarmAhead = 16;

  /// `seat` is the first that was claimed in it.
  HostedRoom(Commons& commons, Outlet& outlet, const Seat& seat);

  const std::string& name() const { return name_; }
  Room& room() { return room_; }
  const std::vector<Peer*>& peers() const { return peers_; }
  Peer* Find(const std::string& player_id) const;

  /// Sends it the manifest. It takes the place and the character of `before`, if that is not null.
  void Add(Peer& peer, Peer* before, Time now);
  void Remove(Peer& peer);
  void SetAway(Peer& peer, bool away);
  /// False if it is malformed. The first of each epoch starts the peer's snapshots.
  [[nodiscard]] bool TakeInput(Peer& peer, const wire::Input& input, Time now);
  /// Moves a spectator on to the next player, or back to the one before.
  void Watch(Peer& spectator, bool backward);
  /// Sends a line of chat to everyone in the room; with no name, an announcement.
  void Say(std::string_view name, std::string_view text);

  /// `sends` says that snapshots will follow.
  void Step(Duration lateness, bool sends);
  void SendSnapshot(Peer& peer);

 private:
  void SendManifest(Peer& peer, Time now);
  void Admit(Peer& peer);
  const Entity* CharacterOf(const Peer& peer);

  Outlet& outlet_;
  std::shared_ptr<const Edition> edition_;
  Room room_;
  Feed feed_;
  std::vector<Peer*> peers_;
  /// Of the last two steps.
  std::array<Duration, kStepsPerSnapshot> lateness_{};
  std::string name_;
};

}  // namespace statecraft
