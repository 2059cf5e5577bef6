#pragma once

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "server/host/directory.h"
#include "shared/transport/server_contact.h"

namespace statecraft {

/// A server of a fleet, as it last described itself.
struct FleetMember {
  std::string id;
  ServerContact contact;
  /// Of the game's files.
  std::string version;
  uint32_t players = 0;
  uint32_t capacity = 0;
  uint32_t rooms = 0;
  bool draining = false;
  bool self = false;
};

/// The other servers that host the same game. Safe from any thread. No call waits, and answers may
/// come on any thread.
class Fleet {
 public:
  struct Here {};
  using Placement = std::variant<Here, ServerContact, Refusal>;

  virtual ~Fleet() = default;

  /// Finds the server for a request whose room is not on this one. A name that no room has yet
  /// becomes that server's.
  virtual void Place(const JoinRequest& request, std::function<void(Placement)> answer) = 0;
  /// Gives the rooms that anyone may know of; nothing if the fleet cannot be asked.
  virtual void List(std::function<void(std::optional<std::vector<RoomListing>>)> answer) = 0;
  virtual void OnRoomOpened(uint64_t room) = 0;
  /// A few that take players, at random.
  virtual std::vector<ServerContact> Others() = 0;
};

}  // namespace statecraft
