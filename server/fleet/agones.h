#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "shared/motion/steps.h"
#include "shared/transport/address.h"

namespace httplib {
class Client;
}

namespace statecraft {

/// Keeps an Agones sidecar told how the server stands, over its REST interface, from a thread of
/// its own. Each round reads the GameServer's state and asks for whatever it lacks, so any call
/// that fails or does not take is made again.
class Agones {
 public:
  struct Count {
    uint32_t players = 0;
    uint32_t capacity = 0;
    bool operator==(const Count&) const = default;
  };
  struct Hooks {
    std::function<bool()> healthy;
    std::function<Count()> count;
    /// Called once, with where clients reach this server.
    std::function<void(const HostPort&)> on_address;
    /// Called in each round once the GameServer has kRetireLabel.
    std::function<void()> retire;
  };

  /// What a Fleet's `allocationOverflow` is to put on the servers that it no longer wants.
  static constexpr const char* kRetireLabel = "statecraft/retire";
  /// After so many rounds with nobody left, a server that has had players is made ready again.
  static constexpr int kEmptyRounds = 10;

  /// `port` is the sidecar's, on this host.
  Agones(uint16_t port, Hooks hooks, Duration round = std::chrono::seconds(1));
  /// Asks for the GameServer to be shut down, trying for a few rounds.
  ~Agones();
  Agones(const Agones&) = delete;
  Agones& operator=(const Agones&) = delete;

 private:
  void Run(const std::stop_token& stop);
  void Round();
  bool Call(const std::string& path);
  void SendCount(const Count& count);

  std::unique_ptr<httplib::Client> http_;
  Hooks hooks_;
  Duration round_;
  std::mutex mutex_;
  std::condition_variable_any changed_;

  std::string state_;
  bool addressed_ = false;
  bool had_players_ = false;
  int empty_rounds_ = 0;
  std::optional<Count> counted_;
  bool warned_ = false;
  std::jthread thread_;
};

}  // namespace statecraft
