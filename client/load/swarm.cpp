#include "client/load/swarm.h"

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "client/load/bot.h"
#include "client/load/bot_socket.h"
#include "shared/program/interrupt.h"

namespace statecraft {
namespace {

// Bots take their turns in this many groups, spread over the time between two packets, as clients
// on separate machines would be.
constexpr size_t kGroups = 32;
constexpr Duration kPeriod = kStepDuration * kStepsPerSnapshot;

// What the threads of one run share.
struct Run {
  const Scenario& scenario;
  const SwarmSettings& settings;
  Time start = Clock::now();
  std::atomic<bool> stopping = false;
  std::mutex mutex;
  Results results;
};

// One thread's bots.
class Flock {
 public:
  Flock(Run& run, uint32_t index)
      : run_(run),
        index_(index),
        next_number_(index),
        interval_(FromSeconds(run.results.interval_seconds)),
        random_(Mix(run.settings.seed, index)) {}

  void Fly() {
    const Time end = run_.start + FromSeconds(run_.scenario.seconds());
    for (int64_t turn = 0; !run_.stopping && !AllFailed(); ++turn) {
      const Time due = run_.start + kPeriod * turn / int64_t{kGroups};
      std::this_thread::sleep_until(due);
      const Time now = Clock::now();
      // A generator that is behind still stops on time.
      if (now >= end) break;
      Publish((now - run_.start) / interval_);
      Follow(run_.scenario.At(ToSeconds(due - run_.start)));
      Serve(groups_[turn % kGroups], due);
    }
    uint64_t connected = 0;
    for (Group& group : groups_) {
      for (const std::unique_ptr<Member>& member : group) {
        Listen(*member);
        connected += member->bot.playing() ? 1 : 0;
        member->bot.Finish(Clock::now());
      }
    }
    Publish(published_ + 1);
    const std::scoped_lock lock(run_.mutex);
    run_.results.connected += connected;
  }

 private:
  struct Member {
    Member(const Run& run, uint32_t number, Tally& tally)
        : socket(BotSocket::Open(run.settings.transport, run.settings.address, run.settings.port,
                                 run.settings.sources.empty()
                                     ? ""
                                     : run.settings.sources[number % run.settings.sources.size()])),
          bot(run.scenario.RoleOf(number), number, run.settings.seed, *socket, tally,
              run.settings.credentials(number)) {}

    std::unique_ptr<BotSocket> socket;
    Bot bot;
  };
  using Group = std::vector<std::unique_ptr<Member>>;

  size_t ShareOf(uint32_t players) const {
    return (players + run_.settings.threads - 1 - index_) / run_.settings.threads;
  }
  bool AllFailed() const {
    return flying_ == 0 && failed_ >= ShareOf(run_.scenario.most_players());
  }

  void Publish(size_t interval) {
    if (interval <= published_) return;
    const std::scoped_lock lock(run_.mutex);
    std::vector<Tally>& intervals = run_.results.intervals;
    intervals.resize(std::max(intervals.size(), published_ + 1));
    intervals[std::exchange(published_, interval)].Merge(std::exchange(tally_, {}));
  }

  // A bot that has failed keeps its place, so that a full server is not asked over and over.
  void Follow(const LoadStage& stage) {
    const double seconds = ToSeconds(kPeriod) / kGroups;
    const size_t wanted = ShareOf(stage.players);
    failed_ = std::min(failed_, wanted);
    leaves_due_ += stage.churn * static_cast<double>(flying_) * seconds;
    for (; leaves_due_ >= 1; --leaves_due_) RemoveOne();
    while (flying_ + failed_ > wanted) RemoveOne();
    const double allowed =
        run_.settings.joins_per_second / static_cast<double>(run_.settings.threads) * seconds;
    for (joins_due_ = std::min(joins_due_, 1.0) + allowed;
         joins_due_ >= 1 && flying_ + failed_ < wanted; --joins_due_)
      AddOne();
  }

  void AddOne() {
    const uint32_t number = std::exchange(next_number_, next_number_ + run_.settings.threads);
    try {
      // A stride that is unrelated to the size of a room.
      groups_[number / run_.settings.threads * 13 % kGroups].push_back(
          std::make_unique<Member>(run_, number, tally_));
      ++flying_;
    } catch (const std::runtime_error& error) {
      ++tally_.failures[error.what()];
      ++failed_;
    }
  }

  void RemoveOne() {
    if (flying_ == 0) return;
    size_t index = random_.Next() % flying_;
    Group* group = groups_.data();
    for (; index >= group->size(); ++group) index -= group->size();
    Listen(*(*group)[index]);
    (*group)[index]->bot.Finish(Clock::now());
    group->erase(group->begin() + static_cast<ptrdiff_t>(index));
    --flying_;
  }

  static void Listen(Member& member) {
    member.socket->Drain(
        [&](std::span<uint8_t> datagram, Time arrived) { member.bot.Receive(datagram, arrived); });
  }

  void Serve(Group& group, Time due) {
    const size_t ended = std::erase_if(group, [&](const std::unique_ptr<Member>& member) {
      Listen(*member);
      const Time now = Clock::now();
      member->bot.TakeTurn(due, now);
      if (!member->bot.over()) return false;
      member->bot.Finish(now);
      return true;
    });
    flying_ -= ended;
    failed_ += ended;
  }

  Run& run_;
  uint32_t index_;
  uint32_t next_number_;
  Duration interval_;
  Random random_;
  /// Of the interval with the number `published_`.
  Tally tally_;
  size_t published_ = 0;
  std::array<Group, kGroups> groups_;
  size_t flying_ = 0;
  size_t failed_ = 0;
  double joins_due_ = 1;
  double leaves_due_ = 0;
};

}  // namespace

Results RunSwarm(const Scenario& scenario, const SwarmSettings& settings, double interval_seconds,
                 const std::function<bool(const Results&)>& progress) {
  // How long after an interval every thread has surely added to it.
  constexpr std::chrono::milliseconds kSettling{100};
  AllowSockets(scenario.most_players());
  Run run{scenario, settings};
  run.results.interval_seconds = interval_seconds;
  run.results.started_at = UnixSeconds();
  std::vector<std::future<void>> flocks;
  flocks.reserve(settings.threads);
  for (uint32_t index = 0; index < settings.threads; ++index) {
    flocks.push_back(std::async(std::launch::async, [&run, index] {
      try {
        Flock(run, index).Fly();
      } catch (...) {
        run.stopping = true;
        throw;
      }
    }));
  }
  // A copy, so that reporting never holds up a thread.
  Results shown{.interval_seconds = interval_seconds};
  for (std::future<void>& flock : flocks) {
    while (flock.wait_for(kSettling / 2) == std::future_status::timeout) {
      if (Interrupted()) run.stopping = true;
      const size_t next = shown.intervals.size();
      if (run.stopping ||
          Clock::now() < run.start + FromSeconds(interval_seconds) * (next + 1) + kSettling)
        continue;
      {
        const std::scoped_lock lock(run.mutex);
        shown.intervals.push_back(run.results.Total(next, next + 1));
      }
      if (!progress(shown)) run.stopping = true;
    }
  }
  for (std::future<void>& flock : flocks) flock.get();
  return std::move(run.results);
}

}  // namespace statecraft
