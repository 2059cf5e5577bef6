#pragma once

#include <array>
#include <vector>

#include "server/world/entity.h"

namespace statecraft {

/// Answers a game's surveys. Each is worked out once, before the machines of a step run, so that
/// any number of entities can ask and all get the same answer.
class GroupTotals {
 public:
  void Take(Simulation& room);
  double Answer(Entity& asker, size_t query) const;

 private:
  struct Tally {
    double members = 0;
    double sum = 0;
    double highest = 0;

    void Add(const Tally& more);
  };

  /// By survey, and then by team.
  std::vector<std::array<Tally, kMostTeams>> tallies_;
};

}  // namespace statecraft
