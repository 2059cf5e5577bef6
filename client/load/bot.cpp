#include "client/load/bot.h"

#include "shared/base/format.h"

namespace statecraft {
namespace {

// Only some bots ask how late the server's steps are, so that asking barely changes the traffic.
// It is prime, so that they do not all fall to one thread or one place in each room.
constexpr uint32_t kOneAskerIn = 13;
constexpr std::chrono::milliseconds kSurelyStalled{500};

}  // namespace

Bot::Bot(const BotRole& role, uint32_t number, uint64_t seed, DatagramSink& sink, Tally& tally,
         ClientOptions options)
    : tally_(tally),
      role_(role),
      random_(Mix(seed, number)),
      client_(Hooks(std::move(options), number), sink) {}

ClientOptions Bot::Hooks(ClientOptions options, uint32_t number) {
  options.name = Format("bot{}", number + 1);
  options.room = role_.room;
  options.asks_lateness = number % kOneAskerIn == 0;
  options.faults = role_.faults;
  options.before_frame = [this](Client& /*client*/, uint32_t frame) { Play(frame); };
  options.on_scene = [this](Client& client) {
    if (script_) script_->Bind(client.catalog().buttons);
  };
  options.on_snapshot = [this](Client& /*client*/, Time arrived) { OnSnapshot(arrived); };
  return options;
}

void Bot::Play(uint32_t frame) {
  if (!role_.script) return random_.Play(client_, frame);
  // It starts again a second after its last line.
  const uint32_t step = frame % (role_.script->last_step() + kStepsPerSecond);
  if (step == 0) {
    script_ = role_.script;
    script_->Bind(client_.catalog().buttons);
  }
  script_->Play(step, client_.controls());
}

void Bot::TakeTurn(Time due, Time now) {
  if (!began_) began_ = now;
  tally_.generator_lateness.Add(now - due);
  client_.Update(due);
  Account(now);
}

// Only whole turns count towards rates, or a run's last interval would seem to hold more players.
void Bot::Account(Time now) {
  const LinkFigures figures = client_.figures();
  if (last_snapshot_) {
    tally_.played_seconds += ToSeconds(now - std::exchange(counted_until_, now));
    tally_.snapshots += std::exchange(uncounted_snapshots_, 0);
    tally_.bytes_down += figures.bytes_down - counted_.bytes_down;
    tally_.bytes_up += figures.bytes_up - counted_.bytes_up;
  }
  counted_ = figures;
}

void Bot::OnSnapshot(Time arrived) {
  if (last_snapshot_) {
    ++uncounted_snapshots_;
    tally_.gaps.Add(arrived - *last_snapshot_);
  } else {
    ++tally_.joined;
    tally_.join_time.Add(arrived - began_.value_or(arrived));
    counted_until_ = arrived;
  }
  last_snapshot_ = arrived;
  // Each step that a stall swallowed was late too, by a step less than the one before.
  if (const std::optional<Duration> late = client_.step_lateness()) {
    Duration left = std::min<Duration>(*late, kSilenceLimit);
    do {
      tally_.step_lateness.Add(left);
      left -= kStepDuration * kStepsPerSnapshot;
    } while (left > kSurelyStalled / 2);
  }
  MeasureUpTo(client_.applied_frames(), arrived);
}

// Every packet counts, from when it was due, so the time that a stall hid is in the figures.
void Bot::MeasureUpTo(uint32_t frames, Time now) {
  for (; unmeasured_ < frames; unmeasured_ += kStepsPerSnapshot)
    tally_.latency.Add(now - client_.FrameTime(unmeasured_));
}

void Bot::Finish(Time now) {
  // What is still unanswered after so long is at least this late.
  if (unmeasured_ < client_.frames() && now - client_.FrameTime(unmeasured_) > kSurelyStalled) {
    MeasureUpTo(client_.frames(), now);
    if (last_snapshot_) tally_.gaps.Add(now - *last_snapshot_);
  }
  if (client_.ending()) {
    ++tally_.failures[client_.ending()->message];
  } else if (!last_snapshot_ && now - began_.value_or(now) > 2 * kSurelyStalled) {
    ++tally_.failures["still not in the game after a second, when its time was up"];
  }
  client_.Leave();
}

}  // namespace statecraft
