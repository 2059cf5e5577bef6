#include "client/load/swarm.h"

#include <future>
#include <memory>
#include <thread>

#include "shared/program/interrupt.h"

namespace statecraft {
namespace {

// Bots take their turns in this many groups, spread over the time between two packets, as clients
// on separate machines would be.
constexpr size_t kGroups = 32;
constexpr Duration kPeriod = kStepDuration * kStepsPerSnapshot;

// Runs every `plan.threads`th bot, starting with `first`.
Tally RunShare(const LoadPlan& plan, uint32_t first, Time start) {
  Tally tally;
  std::array<std::vector<std::unique_ptr<Bot>>, kGroups> groups;
  const Time end = start + FromSeconds(plan.seconds);
  uint32_t next = first;
  size_t started = 0;
  size_t running = 0;
  for (int64_t turn = 0; (next < plan.players || running > 0) && !Interrupted(); ++turn) {
    const Time due = start + kPeriod * turn / int64_t{kGroups};
    if (due >= end || Clock::now() >= end) break;
    std::this_thread::sleep_until(due);
    for (; next < plan.players && next <= ToSeconds(due - start) * plan.joins_per_second;
         next += plan.threads) {
      try {
        // A stride that is unrelated to the size of a room.
        groups[started++ * 13 % kGroups].push_back(std::make_unique<Bot>(plan.bots, next, tally));
        ++running;
      } catch (const std::runtime_error& error) {
        ++tally.failures[error.what()];
      }
    }
    running -= std::erase_if(groups[turn % kGroups], [&](const std::unique_ptr<Bot>& bot) {
      const Time now = Clock::now();
      bot->TakeTurn(due, now);
      if (bot->over()) bot->Finish(now);
      return bot->over();
    });
  }
  for (const auto& group : groups) {
    for (const std::unique_ptr<Bot>& bot : group) bot->Finish(Clock::now());
  }
  for (; next < plan.players; next += plan.threads)
    ++tally.failures["the run ended before its turn to join"];
  return tally;
}

}  // namespace

Tally RunSwarm(const LoadPlan& plan) {
  constexpr size_t kOtherFiles = 64;
  RaiseFileLimit(plan.players + kOtherFiles);
  const Time start = Clock::now();
  std::vector<std::future<Tally>> shares;
  shares.reserve(plan.threads);
  for (uint32_t thread = 0; thread < plan.threads; ++thread) {
    shares.push_back(std::async(std::launch::async, RunShare, plan, thread, start));
  }
  Tally total;
  for (std::future<Tally>& share : shares) total.Merge(share.get());
  return total;
}

}  // namespace statecraft
