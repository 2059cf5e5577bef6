#include "client/load/bot.h"

#include <fmt/core.h>

namespace statecraft {

Bot::Bot(const BotSettings& settings, uint32_t number, Tally& tally)
    : tally_(tally),
      player_(Mix(settings.seed, number)),
      socket_(settings.address, settings.port),
      client_(Hooks(settings, number), socket_) {}

ClientOptions Bot::Hooks(const BotSettings& settings, uint32_t number) {
  return {.name = fmt::format("bot{}", number + 1),
          .room = settings.room,
          .faults = settings.faults,
          .on_joined = [this](Client& /*client*/) { ++tally_.joined; },
          .before_frame =
              [this](Client& client, uint32_t frame) {
                player_.Play(client.catalog(), frame, client.controls());
              },
          .on_snapshot = [this](Client& /*client*/, Time arrived) { OnSnapshot(arrived); }};
}

void Bot::TakeTurn(Time due, Time now) {
  tally_.lateness.Add(now - due);
  socket_.Drain(
      [this](std::span<uint8_t> datagram, Time arrived) { client_.Receive(datagram, arrived); });
  client_.Update(due);
}

void Bot::OnSnapshot(Time arrived) {
  if (first_snapshot_) {
    ++tally_.snapshots;
  } else {
    first_snapshot_ = arrived;
  }
  MeasureUpTo(client_.applied_frames(), arrived);
}

// Every packet counts, from when it was due, so the time that a stall hid is in the figures.
void Bot::MeasureUpTo(uint32_t frames, Time now) {
  for (; unmeasured_ < frames; unmeasured_ += kStepsPerSnapshot) {
    tally_.latency.Add(now - client_.FrameTime(unmeasured_));
  }
}

void Bot::Finish(Time now) {
  constexpr std::chrono::milliseconds kSurelyStalled{500};
  socket_.Drain(
      [this](std::span<uint8_t> datagram, Time arrived) { client_.Receive(datagram, arrived); });
  // Input that is still unanswered after so long is at least this late.
  if (unmeasured_ < client_.frames() && now - client_.FrameTime(unmeasured_) > kSurelyStalled) {
    MeasureUpTo(client_.frames(), now);
  }
  if (first_snapshot_) tally_.played_seconds += ToSeconds(now - *first_snapshot_);
  if (client_.ending()) {
    ++tally_.failures[client_.ending()->message];
  } else if (client_.joined()) {
    ++tally_.connected;
  } else {
    ++tally_.failures["still connecting when the run ended"];
  }
  client_.Leave();
  tally_.bytes_up += client_.figures().bytes_up;
  tally_.bytes_down += client_.figures().bytes_down;
}

}  // namespace statecraft
