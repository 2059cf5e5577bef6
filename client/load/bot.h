#pragma once

#include <optional>

#include "client/core/client.h"
#include "client/load/bot_socket.h"
#include "client/load/random_player.h"
#include "client/load/tally.h"

namespace statecraft {

/// Who the bots are and where they go.
struct BotSettings {
  /// Numeric.
  std::string address;
  uint16_t port = 0;
  std::string room;
  uint64_t seed = 0;
  LinkFaults faults;
};

/// A real client with its own socket, which plays at random and measures what it gets.
class Bot {
 public:
  /// Throws std::runtime_error if it gets no socket. The tally must outlive it.
  Bot(const BotSettings& settings, uint32_t number, Tally& tally);

  /// Reads, plays and sends. `due` is when the turn should have been, and `now` when it is.
  void TakeTurn(Time due, Time now);
  bool over() const { return client_.ending().has_value(); }

  /// Leaves, and adds its last figures to the tally.
  void Finish(Time now);

 private:
  ClientOptions Hooks(const BotSettings& settings, uint32_t number);
  void OnSnapshot(Time arrived);
  void MeasureUpTo(uint32_t frames, Time now);

  Tally& tally_;
  RandomPlayer player_;
  BotSocket socket_;
  Client client_;
  std::optional<Time> first_snapshot_;
  /// The next frame that ends a packet and has not been measured.
  uint32_t unmeasured_ = 0;
};

}  // namespace statecraft
