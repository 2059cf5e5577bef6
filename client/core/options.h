#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "shared/transport/link.h"

namespace statecraft {

class Client;

struct ClientOptions {
  std::string name;
  /// Empty for any free seat.
  std::string room;
  /// In place of `room`: make a private room, or join the one with this code.
  bool make_private = false;
  std::string invite;
  /// Watch, with no character.
  bool spectate = false;
  /// Take no seat: get Bulletin::rooms(), and leave.
  bool lists_rooms = false;
  /// Keep Bulletin::roster() up to date.
  bool wants_roster = false;
  /// Have each snapshot say how late the server's steps are.
  bool asks_lateness = false;

  /// Whichever the server asks for. Neither is sent until the server's key has been accepted.
  std::string password;
  std::string token;
  /// The secret by which a server without tokens knows the player again; see Profile. With none,
  /// each client is a new player.
  std::optional<Key> player_key;
  /// The key that the server must have. It takes the place of `check_key`.
  std::optional<Key> server_key;

  /// If not empty, the map and art are fetched before play begins, and kept here by their hashes.
  std::filesystem::path asset_cache;
  /// Simulated, in each direction.
  LinkFaults faults;

  /// Each is optional, and is called from inside Receive or Update.

  /// Sees the server's key before anything is sent to it. To refuse it, return why.
  std::function<std::optional<std::string>(const Key&)> check_key;
  /// A scene has begun: on joining, and again each time that Client::scene() changes.
  std::function<void(Client&)> on_scene;
  /// May set the controls for a frame of input. Frames count from 0 at joining.
  std::function<void(Client&, uint32_t frame)> before_frame;
  /// The replica's happenings are fresh.
  std::function<void(Client&, Time arrived)> on_snapshot;
};

}  // namespace statecraft
