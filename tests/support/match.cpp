#include "tests/support/match.h"

#include <thread>

#include "client/load/random_player.h"
#include "client/native/disk_assets.h"
#include "shared/base/text.h"

namespace statecraft {

TestClient::TestClient(ClientOptions options, const LinkFaults& faults, uint64_t seed,
                       const Time& now)
    : up(faults, Mix(seed, 1)),
      down(faults, Mix(seed, 2)),
      now_(now),
      client_(WithNotes(std::move(options)), *this, &DiskAssets()) {}

ClientOptions TestClient::WithNotes(ClientOptions options) {
  options.on_snapshot = [this](Client& client, Time /*arrived*/) {
    for (const Happening& it : client.replica().happenings()) {
      heard.push_back({it.type, it.step, it.entity->id, it.name()});
    }
    if (on_snapshot) on_snapshot(client);
  };
  return options;
}

std::vector<TestClient::Heard> TestClient::HeardOf(Happening::Type type,
                                                   std::string_view name) const {
  std::vector<Heard> found;
  std::ranges::copy_if(heard, std::back_inserter(found),
                       [&](const Heard& it) { return it.type == type && it.name == name; });
  return found;
}

void TestClient::Take(const Route& /*route*/, std::vector<uint8_t> datagram) {
  last_sent = std::move(datagram);
  if (!passes || passes(last_sent)) up.Send(last_sent, now_);
}

std::shared_ptr<const GameVersion> VersionOf(const std::filesystem::path& folder,
                                             const Registry& registry) {
  Problems problems;
  problems.contents().emplace();
  std::shared_ptr<const Game> game = LoadGame({folder}, registry, problems);
  problems.ThrowIfAny();
  return std::make_shared<const GameVersion>(game, Sources{{folder}, *problems.contents()});
}

std::shared_ptr<const Game> RoomsOf(int seats) {
  return TestGame{.settings = "room_size = " + std::to_string(seats)}.Load();
}

std::function<void(Client&, uint32_t frame)> RandomPlay(uint64_t seed) {
  return [player = RandomPlayer(seed)](Client& client, uint32_t frame) mutable {
    player.Play(client.catalog(), frame, client.controls());
  };
}

namespace {

// By Spend: in all, and up to the present call of a shard.
thread_local Duration worked{};
thread_local Duration worked_before{};

}  // namespace

void Spend(Duration time) { worked += time; }

struct Match::Worker {
  Worker(Host& server, uint8_t index, const Time& now)
      : shard(server, server.mailboxes, index, outbox,
              {[&now] { return now + (worked - worked_before); }, [] { return worked; }}) {}

  Outbox outbox;
  Shard shard;
  Duration overrun{};
};

namespace {

HostSettings SettingsOf(const MatchOptions& options) {
  HostSettings settings = options.host;
  settings.workers = options.workers;
  settings.seed = options.seed;
  settings.identity = KeyPair::Generate();
  return settings;
}

}  // namespace

Match::Match(std::shared_ptr<const GameVersion> game_version, const MatchOptions& options)
    : options_(options), server_(std::move(game_version), SettingsOf(options)) {
  for (size_t i = 0; i < options.workers; ++i)
    workers_.push_back(std::make_unique<Worker>(server_, i, now_));
}

Match::~Match() = default;

TestClient& Match::Connect(ClientOptions options) {
  TestClient& client = clients_.emplace_back(std::move(options), options_.faults,
                                             Mix(options_.seed, clients_.size()), now_);
  Readdress(client);
  return client;
}

void Match::Readdress(TestClient& client) {
  addresses_.erase(client.route.port);
  client.route.port = ++last_port_;
  client.route.remote = {0x20,
                         0x01,
                         0x0D,
                         0xB8,
                         static_cast<uint8_t>(last_port_ >> 8),
                         static_cast<uint8_t>(last_port_)};
  addresses_[last_port_] = &client;
}

Counters Match::counters() {
  Counters total;
  for (const auto& worker : workers_) total += worker->shard.counters();
  return total;
}

TestClient& Match::Join(ClientOptions options) {
  TestClient& client = Connect(std::move(options));
  for (int steps = 0; !client->joined() || client->replica().step() == 0; ++steps) {
    if (client->ending()) throw std::runtime_error(client->ending()->message);
    if (steps > 3600) throw std::runtime_error("the client did not join");
    Run(1);
  }
  return client;
}

void Match::Run(int steps) {
  for (int i = 0; i < steps; ++i) {
    for (TestClient& client : clients_) {
      if (!client.paused) client->Update(now_);
    }
    if (!paused) RunServer();
    if (on_step) on_step();
    now_ += kStepDuration;
    for (TestClient& client : clients_) {
      while (auto datagram = client.paused ? std::nullopt : client.down.Receive(now_)) {
        client.largest_datagram = std::max(client.largest_datagram, datagram->size());
        client.last_datagram = datagram->size();
        client.bytes_down += datagram->size();
        client->Receive(*datagram, now_);
      }
    }
  }
}

void Match::RunServer() {
  for (TestClient& client : clients_) {
    while (auto datagram = client.up.Receive(now_)) {
      // A hello's id is random, so it is steered by the client's number to keep runs repeatable.
      const bool hello = datagram->front() == static_cast<uint8_t>(PacketType::kHello);
      const size_t steering = hello ? client.route.port : (*datagram)[kSteeringOffset];
      workers_[steering % workers_.size()]->shard.Receive(*datagram, client.route, now_);
      for (const auto& worker : workers_) worker->shard.ReadMail(now_);
    }
  }
  // To the end of the step, so that the rooms of every slice take theirs.
  const auto advance = [this](size_t index) {
    Worker& worker = *workers_[index];
    const Time end = now_ + kStepDuration - kSlice / 2;
    // What it has overrun the last step by is time that it does not have in this one.
    worked_before = worked - worker.overrun;
    while (worked - worked_before < kStepDuration) {
      worker.shard.Advance(end);
      if (!(waits_for_helpers && worker.shard.AwaitHelpers()) && worker.shard.NextDue() > end)
        break;
    }
    worker.overrun = std::max(worked - worked_before - kStepDuration, Duration::zero());
    worked_before = worked;
  };
  {
    std::vector<std::jthread> threads;
    for (size_t index = 1; index < workers_.size(); ++index) threads.emplace_back(advance, index);
    advance(0);
  }
  for (const auto& worker : workers_) {
    for (const auto& [route, datagram] : std::exchange(worker->outbox.sent, {})) {
      if (addresses_.contains(route.port)) addresses_[route.port]->down.Send(datagram, now_);
    }
  }
}

Simulation& Match::room(std::string_view name) {
  for (const auto& worker : workers_) {
    for (HostedRoom& hosted : worker->shard.rooms()) {
      if (Fold(hosted.name()) == Fold(name)) return hosted.room();
    }
  }
  throw std::runtime_error("there is no room " + std::string(name));
}

Shard& Match::shard(size_t worker) { return workers_[worker]->shard; }

Entity& Match::CharacterOf(TestClient& client) {
  Simulation& its = room(client->room());
  return *its.Find(std::ranges::find(its.entities(), client.id(), &Entity::id)->ref());
}

std::vector<std::vector<uint8_t>> Match::Inject(std::vector<uint8_t> datagram, const Route& route) {
  Worker& worker = *workers_[0];
  worker.shard.Receive(datagram, route, now_);
  std::vector<std::vector<uint8_t>> answers;
  if (addresses_.contains(route.port)) return answers;
  if (clients_.empty()) worker.shard.Advance(now_);
  std::erase_if(worker.outbox.sent, [&](const auto& sent) {
    if (sent.first == route) answers.push_back(sent.second);
    return sent.first == route;
  });
  return answers;
}

}  // namespace statecraft
