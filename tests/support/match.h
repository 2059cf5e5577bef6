#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/core/client.h"
#include "server/host/host.h"
#include "server/host/shard.h"
#include "shared/transport/link.h"
#include "tests/support/arena.h"
#include "tests/support/copying_sink.h"
#include "tests/support/test_game.h"

namespace statecraft {

/// A real client at the end of a simulated link.
class TestClient final : public CopyingSink {
 public:
  /// A Happening that outlives its snapshot.
  struct Heard {
    Happening::Type type;
    uint32_t step;
    uint32_t entity;
    /// The state, the event, or else the kind.
    std::string name;
  };

  TestClient(ClientOptions options, const LinkFaults& faults, uint64_t seed, const Time& now);

  Client* operator->() { return &client_; }
  Client& client() { return client_; }
  const RemoteEntity* Sees(uint32_t id) const {
    return client_.joined() ? client_.replica().Find(id) : nullptr;
  }
  /// Its character's.
  uint32_t id() const { return client_.replica().own()->id; }

  void SetLoss(double loss) { up.faults().loss = down.faults().loss = loss; }
  std::vector<Heard> HeardOf(Happening::Type type, std::string_view name) const;

  Link up;
  Link down;
  Route route;
  /// A paused client neither reads nor sends.
  bool paused = false;
  std::vector<Heard> heard;
  size_t last_datagram = 0;
  size_t largest_datagram = 0;
  size_t bytes_down = 0;
  std::vector<uint8_t> last_sent;
  std::function<void(Client&)> on_snapshot;
  /// If set, says which of its own datagrams get as far as the link.
  std::function<bool(Bytes)> passes;

 private:
  ClientOptions WithNotes(ClientOptions options);
  void Take(const Route& route, std::vector<uint8_t> datagram) override;

  const Time& now_;
  Client client_;
};

/// A `before_frame` that plays as the load tester's bots do.
std::function<void(Client&, uint32_t frame)> RandomPlay(uint64_t seed);

/// A game with its files, as a recording needs it.
std::shared_ptr<const GameVersion> VersionOf(const std::filesystem::path& folder,
                                             const Registry& registry = BuiltIns());

/// A plain game whose rooms have so many seats.
std::shared_ptr<const Game> RoomsOf(int seats);

/// For a test's own action: has a Match's stopwatch show that this thread has worked for so long.
void Spend(Duration time);

struct MatchOptions {
  uint64_t seed = 1;
  LinkFaults faults;
  size_t workers = 1;
  /// But for its workers, seed and identity.
  HostSettings host;
};

/// A server's shards and some clients, joined by seeded links, with time advanced by hand. With
/// several workers, each steps on a thread of its own.
class Match {
 public:
  explicit Match(std::shared_ptr<const Game> game, const MatchOptions& options = {})
      : Match(std::make_shared<const GameVersion>(std::move(game)), options) {}
  explicit Match(std::shared_ptr<const GameVersion> game_version, const MatchOptions& options = {});
  ~Match();

  /// Starts to connect.
  TestClient& Connect(ClientOptions options = {});
  /// Runs until the client has its first snapshot. Throws if that takes over a minute.
  TestClient& Join(ClientOptions options = {});
  /// Gives a client a new address. What is on its way to the old one is lost.
  void Readdress(TestClient& client);
  void Run(int steps);

  Time now() const { return now_; }
  Simulation& room(std::string_view name = "room-1");
  Shard& shard(size_t worker = 0);
  Host& server() { return server_; }
  Directory::Occupancy occupancy() const { return server_.directory.occupancy(); }
  /// Of all the workers.
  Counters counters();
  uint64_t Count(Drop why) { return counters().drops[static_cast<size_t>(why)]; }
  uint64_t Count(Denial why) { return counters().denials[static_cast<size_t>(why)]; }
  /// The server's own entity for a client's character.
  Entity& CharacterOf(TestClient& client);
  /// Hands the server a datagram, and returns what it answers at once to an unknown address.
  std::vector<std::vector<uint8_t>> Inject(std::vector<uint8_t> datagram, const Route& route);

  /// A paused server neither reads nor steps.
  bool paused = false;
  /// Whether each step waits for the rooms that are aside.
  bool waits_for_helpers = true;
  /// Called after the server's part of each step. A room takes its steps two at a time.
  std::function<void()> on_step;

 private:
  struct Worker;

  void RunServer();

  MatchOptions options_;
  Time now_ = Time() + std::chrono::hours(1);
  Host server_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::deque<TestClient> clients_;
  /// By port, which each address has one of its own of.
  std::map<uint16_t, TestClient*> addresses_;
  uint16_t last_port_ = 0;
};

}  // namespace statecraft
