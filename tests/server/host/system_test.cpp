// The whole system on hostile links. STATECRAFT_SEEDS says how many seeds to run.
#include <gtest/gtest.h>

#include <list>

#include "shared/platform/files.h"
#include "tests/support/auditor.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

// By step and entity.
using Taps = std::set<std::pair<uint32_t, uint32_t>>;

// Each press is counted and noted, and has the character emit an event and throw a spark.
std::shared_ptr<const Game> Playground(Taps& taps) {
  Registry registry = BuiltIns();
  registry.AddAction("note", [&taps](Arguments& /*args*/) {
    return [&taps](Entity& self) { taps.emplace(self.room().step(), self.id); };
  });
  TestGame game{
      .rows = {std::string(30, '.'), "#.P....w......P.....w......P.#", std::string(30, '#')}};
  game.kinds = {
      {"spark", "body = 'flying'\nstates.a.step = [{ do = 'remove', when = 'random < 0.1' }]"},
      {"walker",
       "states.a.step = [{ do = 'dash', speed = 3, toward = 'back', when = 'random < 0.03' }]"},
      {"player", R"toml(
      params.taps = 0
      [states.a]
      step = [
        { do = "move", speed = 4 },
        { do = "add", param = "taps", when = "pressed(jump)" },
        { do = "note", when = "pressed(jump)" },
        { do = "emit", name = "tap", when = "pressed(jump)" },
        { do = "shoot", kind = "spark", speed = 9, when = "pressed(jump)" },
      ])toml"}};
  return game.Load(registry);
}

class System {
 public:
  explicit System(Random& random)
      : random_(random),
        match_(Playground(events_), {.seed = random.Next(), .workers = 1}),
        auditor_(match_) {
    // It keeps the room open.
    match_.Join({.spectate = true});
  }

  void Play(int steps) {
    for (int step = 0; step < steps; ++step) {
      if (players_.size() < 2 || (players_.size() < 5 && random_.Chance(0.005))) Join();
      for (Player& player : players_) Act(player);
      std::erase_if(players_,
                    [&](Player& player) { return random_.Chance(0.0005) && Leave(player); });
      match_.Run(1);
    }
  }

  void Settle() {
    for (Player& player : players_) {
      player.client->up.faults() = player.client->down.faults() = {};
      (*player.client)->controls().SetStick({});
    }
    for (int step = 0; step < 6 * 60; ++step) {
      for (Player& player : players_) NoteGaps(player);
      match_.Run(1);
    }
    for (Player& player : players_) Check(player);
  }

 private:
  struct Player {
    TestClient* client;
    LinkFaults faults;
    int outage_left = 0;
    uint32_t character = 0;
    /// The frame of each press, and the presses that a gap of over 2 s may have lost.
    std::set<uint32_t> unapplied;
    int presses = 0;
    int excused = 0;
    /// The stretches of steps for which the server had no acknowledgement within its history, or
    /// which came before a connection's first. Only their events may be lost.
    std::map<uint32_t, uint32_t> gaps;
    uint32_t known = 0;
    uint32_t gap_from = 0;
  };

  void Join() {
    const LinkFaults faults{milliseconds(random_.Next() % 100), milliseconds(random_.Next() % 80),
                            random_.Between(0, 0.5), random_.Between(0, 0.2)};
    Player& player = players_.emplace_back(Player{nullptr, faults});
    player.client =
        &match_.Connect({.before_frame = [this, &player](Client& client, uint32_t frame) {
          Press(player, client, frame);
        }});
    player.client->up.faults() = player.client->down.faults() = faults;
    player.client->on_snapshot = [this, &player](Client& client) { OnSnapshot(player, client); };
  }

  bool Leave(Player& player) {
    (*player.client)->Leave();
    player.client->paused = true;
    return true;
  }

  void Press(Player& player, Client& client, uint32_t frame) {
    // The client repeats a frame for 2 s, and gives up on it then.
    while (!player.unapplied.empty() && *player.unapplied.begin() + kHistorySteps <= frame) {
      player.unapplied.erase(player.unapplied.begin());
      ++player.excused;
    }
    if (player.client->up.faults() == LinkFaults() || !random_.Chance(0.04)) return;
    client.controls().Tap(0);
    player.unapplied.insert(frame);
    ++player.presses;
  }

  void OnSnapshot(Player& player, const Client& client) {
    const Replica& replica = client.replica();
    auditor_.CompareTold(replica);
    player.unapplied.erase(player.unapplied.begin(),
                           player.unapplied.lower_bound(client.applied_frames()));
    if (player.character == 0) player.character = replica.own()->id;
    EXPECT_EQ(replica.own()->id, player.character);
  }

  void NoteGaps(Player& player) {
    TestClient& client = *player.client;
    const Member* member = match_.shard().rooms().front().Find(client->player_id());
    const uint32_t known =
        member != nullptr ? member->session.stream.viewpoint().acknowledged_step : 0;
    const uint32_t next = match_.room().step() + kStepsPerSnapshot;
    if (known == 0 && player.known != 0) player.gap_from = player.known;
    if (known == 0 || known + kHistorySteps < next)
      player.gaps[known == 0 ? player.gap_from : known] = next;
    player.known = known;
  }

  void Act(Player& player) {
    TestClient& client = *player.client;
    NoteGaps(player);
    if (random_.Chance(0.03))
      client->controls().SetStick({static_cast<float>(random_.Between(-1, 1)), 0});
    if (random_.Chance(0.002)) match_.Readdress(client);
    if (player.outage_left == 1) client.SetLoss(player.faults.loss);
    if (player.outage_left > 0) --player.outage_left;
    if (player.outage_left > 0 || player.character == 0 || !random_.Chance(0.002)) return;
    player.outage_left = static_cast<int>(1 + random_.Next() % (random_.Chance(0.6) ? 80 : 800));
    client.SetLoss(1);
  }

  void Check(Player& player) {
    TestClient& client = *player.client;
    ASSERT_FALSE(client->ending()) << client->ending()->message;
    auditor_.CompareAll(client->replica());
    const double applied = match_.CharacterOf(client).Get("taps");
    EXPECT_LE(applied, player.presses) << "a press repeated";
    EXPECT_GE(applied, player.presses - player.excused) << "a press was lost";

    std::set<std::pair<uint32_t, uint32_t>> heard;
    for (const TestClient::Heard& it : client.HeardOf(Happening::Type::kEvent, "tap")) {
      EXPECT_TRUE(events_.contains({it.step, it.entity})) << "an event was made up";
      EXPECT_TRUE(heard.emplace(it.step, it.entity).second) << "an event repeated";
    }
    for (const auto& event : events_) {
      const auto excuses = [&](const auto& gap) {
        return event.first > gap.first && event.first <= gap.second;
      };
      EXPECT_TRUE(heard.contains(event) || std::ranges::any_of(player.gaps, excuses))
          << "the event at step " << event.first << " was lost";
    }
  }

  Random& random_;
  Taps events_;
  Match match_;
  Auditor auditor_;
  std::list<Player> players_;
};

TEST(WholeSystem, ReplicasConvergeAndPressesAndEventsComeOnce) {
  const std::string seeds = Environment("STATECRAFT_SEEDS");
  ForAllSeeds(seeds.empty() ? 8 : std::stoi(seeds), [&](Random& random) {
    System system(random);
    system.Play(40 * 60);
    system.Settle();
  });
}

TEST(WholeSystem, AHundredThousandSpawnsUnderTwoSecondsOfReorderingLeaveNoGhostOrInheritedState) {
  TestGame game{.settings = "view_range = [6, 6]"};
  game.kinds = {{"spark",
                 "hp = 9\nbody = 'ghost'\nstates.a.step = [{ do = 'remove', when = 'random < 0.2' "
                 "}, { do = 'score', when = 'random < 0.1' }]"},
                {"player",
                 "params.on = true\nstates.a.step = [{ do = 'shoot', kind = 'spark', speed = 30, "
                 "count = 8, spread = 360, when = 'on' }]"}};
  Match match(game.Load());
  Auditor auditor(match);
  TestClient& client = match.Join();
  auditor.Watch(client, false);
  client.down.faults().jitter = std::chrono::seconds(2);
  match.Run(100'000 / 8);
  match.CharacterOf(client).Set("on", 0);
  client.down.faults() = {};
  match.Run(20 * 60);
  auditor.CompareAll(client->replica());
  EXPECT_GT(auditor.snapshots(), 500);
  EXPECT_LT(match.room().entities().size(), 1200) << "slots were reused";
}

}  // namespace
}  // namespace statecraft
