#pragma once

#include <array>
#include <vector>

#include "server/world/population.h"

namespace statecraft {

/// Answers a game's group queries. Each is worked out once, before the machines of a step run, so
/// that any number of entities can ask and all get the same answer.
class GroupTotals {
 public:
  void Take(const Game& game, Population& population);
  double Answer(Entity& asker, size_t query, const Game& game, Population& population) const;

 private:
  struct Tally {
    double members = 0;
    double sum = 0;
    double highest = 0;

    void Add(const Tally& more);
  };

  /// By query, and then by team.
  std::vector<std::array<Tally, kMostTeams>> tallies_;
};

}  // namespace statecraft
