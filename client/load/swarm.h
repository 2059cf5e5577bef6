#pragma once

#include "client/load/bot.h"

namespace statecraft {

struct LoadPlan {
  BotSettings bots;
  uint32_t players = 0;
  /// From the first join.
  double seconds = 30;
  double joins_per_second = 1000;
  size_t threads = 1;
};

/// Runs the bots until the time is up, all have failed, or the program is interrupted.
Tally RunSwarm(const LoadPlan& plan);

}  // namespace statecraft
