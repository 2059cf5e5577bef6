#pragma once

#include <optional>

#include "client/core/client.h"
#include "client/load/random_player.h"
#include "client/load/scenario.h"

namespace statecraft {

/// A real client that plays by its role and measures what it gets. It has no socket and no clock.
class Bot {
 public:
  /// The role and the sink must outlive it. It adds to whatever is in `tally` at the time.
  /// `options` has its credentials.
  Bot(const BotRole& role, uint32_t number, uint64_t seed, DatagramSink& sink, Tally& tally,
      ClientOptions options = {});

  void Receive(std::span<uint8_t> datagram, Time arrived) { client_.Receive(datagram, arrived); }
  /// Plays and sends. `due` is when the turn should have been, and `now` when it is. Throws
  /// std::runtime_error if its script names a button that the game lacks.
  void TakeTurn(Time due, Time now);

  bool playing() const { return last_snapshot_ && !over(); }
  bool over() const { return client_.ending().has_value(); }

  /// Leaves, and adds its last figures to the tally.
  void Finish(Time now);

 private:
  ClientOptions Hooks(ClientOptions options, uint32_t number);
  void Play(uint32_t frame);
  void OnSnapshot(Time arrived);
  void MeasureUpTo(uint32_t frames, Time now);
  void Account(Time now);

  Tally& tally_;
  const BotRole& role_;
  RandomPlayer random_;
  std::optional<InputScript> script_;
  Client client_;
  std::optional<Time> began_;
  std::optional<Time> last_snapshot_;
  /// What has been added to a tally so far.
  Time counted_until_;
  uint32_t uncounted_snapshots_ = 0;
  LinkFigures counted_;
  /// The next frame that ends a packet and has not been measured.
  uint32_t unmeasured_ = 0;
};

}  // namespace statecraft
