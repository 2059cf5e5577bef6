#pragma once

#include <cstdint>
#include <string>

namespace statecraft {

/// A request to join that has been let in, and has no seat yet. Its text is plain.
struct JoinRequest {
  std::string name;
  std::string player_id;
  /// At most one of these three is set.
  std::string room;
  std::string invite;
  bool make_private = false;

  bool spectator = false;
  bool lists_rooms = false;
  bool wants_roster = false;
  bool redirected = false;
  /// As wire::Join has them.
  uint64_t session = 0;
  uint32_t attempt = 0;
  /// Its token has run out, so it may only go back to the seat that its session holds.
  bool expired = false;
};

}  // namespace statecraft
