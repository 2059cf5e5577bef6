// Random series of all that can befall saved progress, compared with a model of it: a map from each
// player and name to the last value that the game gave it.

#include <gmock/gmock.h>

#include <cmath>

#include "server/saves/redis_saves.h"
#include "server/saves/sqlite_saves.h"
#include "shared/base/format.h"
#include "tests/support/property.h"
#include "tests/support/redis_process.h"
#include "tests/support/saving_server.h"

namespace statecraft {
namespace {

// The names that each of two parameters goes through.
constexpr std::array<std::array<const char*, 3>, 2> kNameHistories = {
    {{"gold", "coins", "money"}, {"fame", "renown", "glory"}}};

// How one version of the game declares one of them.
struct Declaration {
  static Declaration Any(size_t index, Random& random) {
    return {index, random.Next() % 3,
            std::array{"float", "float", "int", "bool"}[random.Next() % 4], !random.Chance(0.2),
            !random.Chance(0.1)};
  }

  std::string name() const { return kNameHistories[parameter][renamings]; }

  std::string Toml() const {
    if (!declared) return Format("unused{} = 0", parameter);
    if (!saved) return Format("{} = {{ type = '{}' }}", name(), type);
    std::string former;
    for (size_t i = renamings; i > 0; --i)
      former += Format("'{}', ", kNameHistories[parameter][i - 1]);
    return Format("{} = {{ type = '{}', save = true, renamed_from = [{}] }}", name(), type, former);
  }

  double Typed(double value) const {
    return type == "bool"  ? static_cast<double>(value != 0)
           : type == "int" ? std::round(value)
                           : value;
  }

  std::optional<double> StoredIn(const NamedValues& model) const {
    for (size_t i = renamings + 1; i > 0; --i) {
      if (const auto found = model.find(kNameHistories[parameter][i - 1]); found != model.end())
        return found->second.number();
    }
    return std::nullopt;
  }

  size_t parameter = 0;
  size_t renamings = 0;
  std::string type = "float";
  bool saved = true;
  bool declared = true;
};

class SaveSeries {
 public:
  SaveSeries(Random& random, const RedisProcess& redis, bool starts_in_fleet)
      : random_(random),
        redis_(RedisUrl::Parse(redis.url())),
        in_fleet_(starts_in_fleet),
        game_(Format("game {} {}", random.Next(), random.Next())) {}

  void Run(int operations) {
    create_directory(folder_.path() / "state");
    using Operation = void (SaveSeries::*)();
    constexpr auto kOperations = std::to_array<Operation>(
        {&SaveSeries::Join, &SaveSeries::Join, &SaveSeries::Earn, &SaveSeries::Earn,
         &SaveSeries::Earn, &SaveSeries::Earn, &SaveSeries::Leave, &SaveSeries::Reload,
         &SaveSeries::Reload, &SaveSeries::RollBack, &SaveSeries::Deploy, &SaveSeries::Crash,
         &SaveSeries::MoveFleet});
    for (int i = 0; i < operations && !testing::Test::HasFailure(); ++i) {
      server_ = &servers_[random_.Next() % servers_.size()];
      player_ = random_.Next() % players_.size();
      if (!server_->match) Start();
      (this->*kOperations[random_.Next() % kOperations.size()])();
      Compare();
    }
    for (Server& server : servers_) Stop(server);
    Compare();
  }

 private:
  using Version = std::array<Declaration, 2>;
  struct Server {
    std::optional<SavingServer> match;
    Version version = {Declaration{0}, Declaration{1}};
    Version before = version;
    /// By player.
    std::map<size_t, TestClient*> clients;
  };
  struct Person {
    std::string id;
    NamedValues model;
    /// The server that has last loaded the player's progress, while the player is on it.
    Server* writer = nullptr;
    /// Those that have loaded it during the player's present visit to them.
    std::set<Server*> loaded;
  };

  static std::string Toml(const Version& version) {
    return version[0].Toml() + ", " + version[1].Toml();
  }
  void Note(const std::string& what) {
    story_ += Format("server {}, player {}: {}\n", server_ - servers_.data(), player_, what);
  }

  void Start() {
    // In a fleet, the second server may have a folder of its own.
    const bool apart = in_fleet_ && server_ != servers_.data() && random_.Chance(0.5);
    Note("start with " + Toml(server_->version));
    server_->match.emplace(Toml(server_->version),
                           SaveLocation{folder_.path() / (apart ? "apart" : "state"),
                                        in_fleet_ ? std::optional(redis_) : std::nullopt},
                           game_);
    server_->match->server().saves()->Settle();
    if (!apart) folder_has_moved_ = in_fleet_;
    EXPECT_EQ(server_->match->server().saves()->failures(), 0) << story_;
  }

  void Forget(Server& server, size_t player) {
    server.clients.erase(player);
    players_[player].loaded.erase(&server);
    if (players_[player].writer == &server) players_[player].writer = nullptr;
  }

  void Stop(Server& server) {
    for (size_t player = 0; player < players_.size(); ++player) Forget(server, player);
    server.match.reset();
  }

  // A server loads a player's progress as soon as its game saves anything.
  void NoteLoads() {
    if (std::ranges::none_of(server_->version,
                             [](const Declaration& it) { return it.declared && it.saved; }))
      return;
    for (const auto& [player, client] : server_->clients) {
      if (players_[player].loaded.insert(server_).second) players_[player].writer = server_;
    }
  }

  void Join() {
    // In a fleet, the first server brings along what was saved before.
    if (in_fleet_ && !folder_has_moved_) return;
    const std::string room = random_.Chance(0.5) ? "a" : "b";
    Note("join " + room);
    if (server_->clients.contains(player_)) Leave();
    TestClient& client =
        server_->match->Join({.room = room, .player_key = Key{static_cast<uint8_t>(player_)}});
    server_->clients[player_] = &client;
    players_[player_].id = client->player_id();
    NoteLoads();
  }

  void Leave() {
    if (!server_->clients.contains(player_)) return;
    Note("leave");
    server_->clients[player_]->client().Leave();
    server_->match->Run(2);
    Forget(*server_, player_);
  }

  // Has the game change a parameter. Gives the name and value, if that is a change to be saved.
  std::optional<std::pair<std::string, double>> Change() {
    if (!server_->clients.contains(player_)) Join();
    const Declaration& it = server_->version[random_.Next() % 2];
    if (!server_->clients.contains(player_) || !it.declared) return std::nullopt;
    // With nothing stored, what is earned while saving is off would rightly be saved later.
    if (!it.saved && !Declaration{it.parameter}.StoredIn(players_[player_].model))
      return std::nullopt;
    const double value = it.Typed(std::array{0.0, 1.0, 1.0, 1e7, 1e12}[random_.Next() % 5] *
                                      static_cast<double>(random_.Next() % 1000) +
                                  (random_.Chance(0.5) ? 0.25 : 0));
    Entity& character = server_->match->CharacterOf(*server_->clients[player_]);
    if (character.Get(it.name()) == value) return std::nullopt;
    Note(Format("set {} to {}", it.name(), value));
    character.Set(it.name(), value);
    return it.saved ? std::optional(std::pair(it.name(), value)) : std::nullopt;
  }

  bool IsConfirmed(const std::pair<std::string, double>& change) {
    const auto& confirmed = server_->clients.at(player_)->client().bulletin().saved();
    return confirmed.contains(change.first) && confirmed.at(change.first) == change.second;
  }

  void Earn() {
    const auto change = Change();
    if (!change) return;
    if (players_[player_].writer != server_) return ExpectOusted(*change);
    players_[player_].model[change->first] = change->second;
    // Whatever comes next must not lose a change that is still on its way.
    if (random_.Chance(0.2)) return Leave();
    if (random_.Chance(0.2)) return Reload();
    server_->match->Run(45);
    EXPECT_TRUE(IsConfirmed(*change)) << story_;
  }

  void ExpectOusted(const std::pair<std::string, double>& change) {
    const bool confirmed_before = IsConfirmed(change);
    server_->match->Run(45);
    EXPECT_TRUE(server_->clients[player_]->client().ending()) << story_;
    EXPECT_EQ(IsConfirmed(change), confirmed_before) << story_;
    Forget(*server_, player_);
  }

  void GoOverTo(const Version& version) {
    Note("reload " + Toml(version));
    server_->before = std::exchange(server_->version, version);
    server_->match->Reload(Toml(version));
    NoteLoads();
  }
  Version AnyVersion() { return {Declaration::Any(0, random_), Declaration::Any(1, random_)}; }
  void Reload() { GoOverTo(AnyVersion()); }
  void RollBack() { GoOverTo(Version(server_->before)); }

  void Deploy() {
    Stop(*server_);
    server_->before = std::exchange(server_->version,
                                    random_.Chance(0.3) ? Version(server_->before) : AnyVersion());
    Start();
  }

  void Crash() {
    const auto change = Change();
    const bool writes = change && players_[player_].writer == server_;
    if (writes) server_->match->Run(static_cast<int>(random_.Next() % 30));
    const bool confirmed = writes && IsConfirmed(*change);
    Note("crash");
    server_->match->disk().crashed = true;
    Stop(*server_);
    if (!writes) return;
    // A change that was not confirmed may have been kept or not.
    const NamedValues stored = Stored(players_[player_]);
    if (confirmed || (stored.contains(change->first) && stored.at(change->first) == change->second))
      players_[player_].model[change->first] = change->second;
  }

  void MoveFleet() {
    for (Server& server : servers_) Stop(server);
    in_fleet_ = !in_fleet_;
    Note(in_fleet_ ? "into a fleet" : "out of the fleet");
    server_ = servers_.data();
    if (!in_fleet_ && folder_has_moved_) {
      EXPECT_THAT(
          [&] { SaveLocation{folder_.path() / "state"}.Open(game_); },
          testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("saves leave-fleet")))
          << story_;
      SaveLocation{folder_.path() / "state", redis_}.LeaveFleet(game_);
    }
    Start();
  }

  NamedValues Stored(const Person& player) const {
    const SaveRecords records =
        in_fleet_ ? RedisSaves(redis_, game_).Read({player.id})
                  : SqliteSaves(folder_.path() / "state", game_).Read({player.id});
    NamedValues values = records.at(player.id).values;
    std::erase_if(values, [](const auto& it) { return IsRenamingNote(it.first); });
    return values;
  }

  void Compare() {
    for (size_t index = 0; index < players_.size(); ++index) {
      // One that another server has the player from finds that out when it next writes.
      for (Server& server : servers_) {
        if (server.clients.contains(index) && server.clients[index]->client().ending()) {
          EXPECT_NE(players_[index].writer, &server) << story_;
          Forget(server, index);
        }
      }
      const Person& player = players_[index];
      if (player.id.empty()) continue;
      EXPECT_EQ(Stored(player), player.model) << story_;
      if (player.writer == nullptr) continue;
      const Entity& character =
          player.writer->match->CharacterOf(*player.writer->clients.at(index));
      for (const Declaration& it : player.writer->version) {
        if (!it.declared || !it.saved) continue;
        EXPECT_EQ(character.Get(it.name()), it.Typed(it.StoredIn(player.model).value_or(0)))
            << it.name() << " after:\n"
            << story_;
      }
    }
  }

  Random& random_;
  const RedisUrl redis_;
  bool in_fleet_;
  const std::string game_;
  TempFolder folder_;
  bool folder_has_moved_ = false;
  std::array<Server, 2> servers_;
  std::array<Person, 2> players_;
  /// Of the operation in progress.
  Server* server_ = nullptr;
  size_t player_ = 0;
  std::string story_;
};

TEST(SavesModel, AConfirmedValueChangesOnlyWhenTheGameChangesIt) {
  const RedisProcess redis;
  ForAllSeeds(20, [&](Random& random) { SaveSeries(random, redis, random.Chance(0.5)).Run(40); });
}

}  // namespace
}  // namespace statecraft
