#pragma once

#include <vector>

#include "server/world/entity.h"

namespace statecraft {

/// Which enemies each team can see, past the walls. It works out only what it is asked, and that
/// once for all of a team's clients. It serves one scene.
class Fog {
 public:
  /// A team sees through this many of its members: its players, and then others with hp.
  static constexpr size_t kMostWatchers = 64;
  /// An enemy stays in sight for up to this long, so that it does not flicker behind a post.
  static constexpr uint32_t kLingerSteps = 15;

  bool Hides(const Room& room, const Entity& entity, uint8_t team);

 private:
  struct Sighting {
    uint32_t id = 0;
    /// The first step at which to look again, and what was found.
    uint32_t next_step = 0;
    bool seen = false;
  };

  struct Team {
    /// The step of `watchers`.
    uint32_t step = 0;
    std::vector<const Entity*> watchers;
    /// By slot.
    std::vector<Sighting> sightings;
  };

  std::vector<Team> teams_;
};

}  // namespace statecraft
