#include <gmock/gmock.h>

#include "client/core/scene.h"
#include "server/replication/rules.h"
#include "tests/server/bodies/scenes.h"
#include "tests/support/match.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::Contains;
using testing::HasSubstr;

// One player, who is shown a frame after each step.
class Sitting {
 public:
  Sitting(std::shared_ptr<const Game> game, int round_trip_ms, ClientOptions options = {},
          uint64_t seed = 1, bool rough = false)
      : match(std::move(game), {.seed = seed,
                                .faults = {LinkFaults::OneWay(round_trip_ms),
                                           LinkFaults::OneWay(rough ? 30 : 0), rough ? 0.05 : 0}}),
        client(match.Join(std::move(options))) {
    client.on_snapshot = [this](Client& it) { events_.Collect(it); };
    match.on_step = [this] {
      SampleScene(client.client(), poses);
      while (const auto event = events_.Next(client.client())) {
        if (const RemoteEntity* entity = client.Sees(event->entity);
            entity != nullptr && entity->own)
          ++heard[*event->name];
      }
      if (each_frame && std::ranges::any_of(poses, IsOwn)) each_frame();
    };
    match.Run(60);
  }

  const EntityPose& own() const { return *std::ranges::find_if(poses, IsOwn); }
  Vec2 drawn() const {
    return {static_cast<float>(own().body.feet[0]), static_cast<float>(own().body.feet[1])};
  }
  Entity& truth() { return match.CharacterOf(client); }
  Controls& controls() { return client->controls(); }
  uint64_t corrections() { return client->prediction().corrections; }

  void ExpectOutsideWalls() {
    const Box body = ShapeOf(own().body.size, match.room().game().top_down).Moved(drawn());
    EXPECT_FALSE(match.room().level().Overlaps(body, static_cast<float>(own().body.feet[2])))
        << drawn().x << ", " << drawn().y;
  }

  Match match;
  TestClient& client;
  std::vector<EntityPose> poses;
  std::map<std::string, int> heard;
  std::function<void()> each_frame;

 private:
  static bool IsOwn(const EntityPose& pose) { return pose.entity->own; }

  EventQueue events_;
};

std::shared_ptr<const Game> Meadow(std::vector<std::string> rows = {"..P" + std::string(60, '.'),
                                                                    std::string(63, '#')}) {
  return BundledOn("platformer", std::move(rows)).Load();
}

TestGame Predicted(const std::string& player) {
  return {.settings = "predict = true\nbuttons = ['jump', 'attack']",
          .kinds = {{"player", player}}};
}

TEST(Prediction, TheCharacterMovesWithinTwoFramesAtAnyLatencyUnlessTheClientDeclines) {
  for (const int round_trip : {0, 80, 150, 300, 600}) {
    for (const bool predicts : {true, false}) {
      Sitting it(Meadow(), round_trip, {.predicts = predicts});
      const Vec2 start = it.drawn();
      it.controls().SetStick({-1, 0});
      it.controls().Tap(0);
      it.match.Run(2);
      EXPECT_EQ(it.own().layer.clips()[0].mirrored, predicts);
      EXPECT_EQ(it.drawn().x < start.x && it.drawn().y > start.y, predicts) << round_trip;
      EXPECT_EQ(it.own().layer.state->name, predicts ? "jump" : "idle");
    }
  }
}

// The share of snapshots that corrected a player who has the map to itself.
double CorrectedShare(const std::string& name, uint64_t seed, bool rough) {
  Sitting it(LoadFromSource("shared/games/" + name), 150, {}, seed, rough);
  for (const uint32_t slot : it.match.room().present())
    it.match.room().Remove(it.match.room().At(slot));
  it.match.Run(60);
  const PredictionFigures before = it.client->prediction();
  Random random(seed);
  it.each_frame = [&] {
    it.ExpectOutsideWalls();
    if (random.Chance(0.05))
      it.controls().SetStick({Uniform(random, -1, 1), Uniform(random, -1, 1)});
    if (random.Chance(0.05)) it.controls().SetAim(FromAngle(Uniform(random, 0, 7)));
    if (random.Chance(0.08)) it.controls().SetButton(random.Next() % 5, random.Chance(0.4));
    // Dying in a pit is the server's to say.
    if (it.truth().body.feet.y < 0) it.match.room().Teleport(it.truth(), it.truth().home);
  };
  it.match.Run(3600);
  const PredictionFigures after = it.client->prediction();
  EXPECT_GT(after.snapshots - before.snapshots, 1400);
  return static_cast<double>(after.corrections - before.corrections) /
         static_cast<double>(after.snapshots - before.snapshots);
}

TEST(Prediction, AnUntouchedCharacterIsNeverCorrectedOnACleanLinkAndSeldomOnARoughOne) {
  for (const char* name : {"platformer", "dungeon", "siege"}) {
    double worst = 0;
    ForAllSeeds(2, [&](Random& random) {
      EXPECT_EQ(CorrectedShare(name, random.Next(), false), 0) << name;
      worst = std::max(worst, CorrectedShare(name, random.Next(), true));
    });
    EXPECT_LT(worst, 0.01) << name;
    RecordProperty(name, std::to_string(worst));
  }
}

TEST(Prediction, AmongMonstersNoCorrectionDrawsItInsideAWall) {
  ForAllSeeds(2, [](Random& random) {
    for (const char* name : {"platformer", "dungeon"}) {
      const uint64_t seed = random.Next();
      Sitting it(LoadFromSource(std::string("shared/games/") + name), 250,
                 {.before_frame = RandomPlay(seed)}, seed, true);
      it.each_frame = [&] {
        it.ExpectOutsideWalls();
        Entity& truth = it.truth();
        if (random.Chance(0.02))
          Shove(truth.body, truth.kind->mover, truth.level(), FromAngle(Uniform(random, 0, 7)) * 2);
      };
      it.match.Run(1800);
      EXPECT_GT(it.corrections(), 5);
    }
  });
}

TEST(Prediction, EachEventAndStateIsToldOnceAndAtOnce) {
  ForAllSeeds(3, [](Random& random) {
    Sitting it(Meadow(), 200, {}, random.Next(), true);
    for (int swing = 1; swing <= 20; ++swing) {
      it.controls().Tap(1);
      it.match.Run(2);
      EXPECT_EQ(it.heard["attack"], swing);
      it.match.Run(50);
    }
    it.match.Run(60);
    EXPECT_EQ(it.heard["attack"], 20);
    EXPECT_EQ(it.heard["hit"], 20);
    // Traces go by these.
    EXPECT_EQ(it.client.HeardOf(Happening::Type::kEvent, "hit").size(), 20);
  });
}

TEST(Prediction, AKnockbackComesFromTheServerAndIsSmoothed) {
  Sitting it(Meadow(), 150);
  it.match.room().Teleport(it.truth(), {20, 1});
  it.match.Run(30);
  Vec2 last = it.drawn();
  float longest = 0;
  it.each_frame = [&] {
    longest = std::max(longest, Length(it.drawn() - std::exchange(last, it.drawn())));
  };
  it.match.room().Add({.kind = &KindNamed(it.match.room().game(), "spikes"), .feet = {20, 1}});
  it.match.Run(6);
  it.match.room().Remove(FirstOf(it.match.room(), "spikes"));
  it.match.Run(120);
  EXPECT_EQ(it.heard["hurt"], 1);
  EXPECT_EQ(it.own().hp, 75);
  EXPECT_THAT(longest, testing::AllOf(testing::Gt(0.1), testing::Lt(0.7)))
      << "the correction is about 2 m";
  EXPECT_LT(Length(it.drawn() - it.truth().body.feet), 0.001);
}

TEST(Prediction, ATeleportAndARespawnDrawNoStreak) {
  Sitting it(Meadow(), 150);
  const Vec2 home = it.drawn();
  it.each_frame = [&] {
    EXPECT_TRUE(it.drawn() == home || it.drawn() == (home + Vec2{2, 0})) << it.drawn().x;
  };
  it.match.room().Teleport(it.truth(), home + Vec2{2, 0});
  it.match.Run(30);
  it.truth().hp = 0;
  it.match.Run(20);
  it.controls().SetStick({1, 0});
  it.match.Run(40);
  EXPECT_EQ(it.own().layer.state->name, "dead");
  it.controls().SetStick({});
  it.match.Run(120);
  EXPECT_EQ(it.drawn(), home);
  EXPECT_EQ(it.heard["dead"], 1);
}

TEST(Prediction, ARiderStaysOnItsPlatform) {
  for (const Vec2 way : {Vec2{6, 0}, Vec2{0, 5}, Vec2{4, 4}}) {
    TestGame game = BundledOn("platformer", OpenGround(30, 20));
    game.rows.back() = std::string(30, '#');
    AddPoint(game, "player", {5, 4});
    game.objects.push_back(Format(
        R"({{"type": "lift", "x": 5, "y": 17, "polyline": [{{"x": 0, "y": 0}}, {{"x": {}, "y": {}}}]}})",
        way.x, -way.y));
    Sitting it(game.Load(), 200);
    const Entity& lift = FirstOf(it.match.room(), "lift");
    it.match.room().Teleport(it.truth(), lift.body.feet + Vec2{0, 1});
    it.match.Run(60);
    const float across = it.truth().body.feet.x - lift.body.feet.x;
    float furthest = 0;
    it.each_frame = [&] {
      const Position under = std::ranges::find(it.poses, lift.id, [](const EntityPose& pose) {
                               return pose.entity->id;
                             })->body.feet;
      furthest = std::max(furthest, Length(it.drawn() - Vec2{static_cast<float>(under[0]) + across,
                                                             static_cast<float>(under[1]) + 0.5F}));
      EXPECT_EQ(it.own().layer.state->name, "idle");
    };
    it.match.Run(900);
    EXPECT_LT(furthest, 0.06) << way.x << ", " << way.y;
  }
}

TEST(Prediction, ItStopsAtADoorAndGoesThroughOneThatIsOpen) {
  TestGame game = Predicted("states.a.step = [{ do = 'move', speed = 5 }]");
  game.kinds["door"] = kDoor;
  AddObject(game, "door", {{6, 1}, {7, 4}});
  Sitting it(game.Load(), 200);
  it.controls().SetStick({1, 0});
  it.match.Run(90);
  EXPECT_NEAR(it.drawn().x, 5.5, 0.005);
  it.controls().SetStick({});
  it.match.Run(20);
  FirstOf(it.match.room(), "door").Set("open", 1);
  it.match.Run(20);
  it.controls().SetStick({1, 0});
  it.match.Run(60);
  EXPECT_GT(it.drawn().x, 10);
  EXPECT_EQ(it.corrections(), 0);
}

TEST(Prediction, ItGoesOnThroughAnotherKindAnotherMapAndAnOutage) {
  Sitting it(LoadFromSource("shared/games/siege"), 150);
  const auto expect_instant = [&](const char* after) {
    it.match.Run(120);
    const Vec2 start = it.drawn();
    it.controls().SetStick({0, 1});
    it.match.Run(2);
    EXPECT_GT(it.drawn().y, start.y) << after;
    it.controls().SetStick({});
    it.match.Run(30);
    EXPECT_LT(Length(it.drawn() - it.truth().body.feet), 0.005) << after;
  };
  it.client->Command("choose", "mage");
  expect_instant("becoming a mage");
  EXPECT_EQ(it.own().entity->kind->name, "mage");
  it.match.room().Travel({.map = 1}, true);
  expect_instant("a change of map");
  EXPECT_EQ(it.client->catalog().map, "keep");
  for (const int steps : {40, 400}) {
    it.client.SetLoss(1);
    it.match.Run(steps);
    it.client.SetLoss(0);
    it.match.Run(240);
    expect_instant("an outage");
  }
}

TEST(Prediction, AClickIsTheServersToFollowAndItIsNotOvershot) {
  TestGame game = BundledOn("dungeon", OpenGround(20, 5));
  AddPoint(game, "player", {2, 2});
  Sitting it(game.Load(), 200);
  float last = 2;
  it.each_frame = [&] {
    EXPECT_GE(it.drawn().x, last - 0.02);
    last = std::max(last, it.drawn().x);
  };
  it.controls().Click({10, 2});
  it.match.Run(200);
  EXPECT_NEAR(last, 10, 0.02);
  EXPECT_TRUE(it.client->prediction().active);
}

TEST(Prediction, AHitLandsWhereTheAttackerSawItsTarget) {
  for (const int round_trip : {0, 150, 300}) {
    TestGame game = Predicted(
        "hp = 1\nstates.a.step = [{ do = 'hit', damage = 1, size = [0.2, 1], every = 0, when = "
        "'pressed(attack)' }]");
    game.kinds["runner"] =
        "hp = 9\nsize = [0.4, 1]\nstates.a.step = [{ do = 'set_velocity', x = 6 }]";
    Sitting it(game.Load(), round_trip);
    it.match.room().Teleport(it.truth(), {20, 1});
    it.match.room().Add({.kind = &KindNamed(it.match.room().game(), "runner"), .feet = {2, 1}});
    bool struck = false;
    it.each_frame = [&] {
      for (const EntityPose& pose : it.poses) {
        if (!pose.entity->own && pose.body.feet[0] > 19.85 && !std::exchange(struck, true))
          it.controls().Tap(1);
      }
    };
    it.match.Run(300);
    EXPECT_EQ(FirstOf(it.match.room(), "runner").hp, 8) << round_trip;
  }
}

constexpr const char* kSecretive = R"toml(
  hp = 5
  params = { pace = 3, jackpot_odds = { value = 7654321, share = "nobody" }, unread_total = 4 }
  [states.walk]
  step = [{ do = "move", speed = "pace" }, { do = "announce", text = "the password is swordfish", when = "held(attack)" }]
  transitions = [
    { to = "leap", when = "pressed(jump) and jackpot_odds > 1234567" },
    { to = "think", when = "hp < 2 and sum(players, jackpot_odds) > 0" },
    { to = "think", when = "random < 0 or was_hit" },
    { to = "think", after = ["900s", "990s"] },
    { to = "leap", when = "hp < 3" },
  ]
  [states.leap]
  enter = [{ do = "jump", speed = 9 }]
  transitions = [{ to = "walk", when = "grounded and not rising" }]
  [states.think]
  tree = { sequence = [{ wait = 1 }, { do = "wander", speed = 2 }] }
  transitions = [{ to = "walk", after = "pace" }])toml";

TEST(Prediction, SecretsStayOnTheServerAndWhatDependsOnThemWaits) {
  const auto game = Predicted(kSecretive).Load();
  const std::string rules = EncodeRules(*game, game->maps[0]);
  for (const char* secret : {"jackpot", "1234567", "swordfish", "unread_total", "wander"})
    EXPECT_FALSE(rules.contains(secret)) << secret;
  const Prediction& prediction = game->player->prediction.value();
  EXPECT_THAT(prediction.slots,
              testing::Not(Contains(game->player->behaviour.FindParameter("jackpot_odds")->slot)));
  EXPECT_THAT(prediction.told,
              testing::ElementsAre(testing::Field(&Expression::Mention::name, "hp")));

  Sitting it(game, 200);
  it.controls().SetStick({1, 0});
  it.controls().Tap(0);
  it.match.Run(6);
  EXPECT_GT(it.drawn().x, 2.6);
  EXPECT_EQ(it.drawn().y, 1);
  it.match.Run(20);
  EXPECT_GT(it.drawn().y, 1.5);
}

TEST(Prediction, CheckSaysWhatIsLeftToTheServerAndWhy) {
  const auto game = Predicted(kSecretive).Load();
  for (const char* note : {"player.toml:5: 'announce' is done by the server alone",
                           "player.toml:7: whatever depends on 'jackpot_odds' waits",
                           "'random' waits", "a time that clients cannot know",
                           "'hp' is the server's last value", "a state with a 'tree'"}) {
    EXPECT_THAT(game->player->prediction.value().notes, Contains(HasSubstr(note)));
  }
  std::string many = "states.a.step = [{ do = 'move', speed = '0";
  std::string parameters;
  for (int i = 0; i < 80; ++i) {
    many += Format("+p{}", i);
    parameters += Format("params.p{} = 0.1\n", i);
  }
  const auto large = Predicted(parameters + many + "' }]").Load();
  EXPECT_THAT(large->player->prediction.value().notes,
              testing::ElementsAre(HasSubstr("none of it is predicted")));
  Sitting it(large, 100);
  it.controls().SetStick({1, 0});
  it.match.Run(60);
  EXPECT_GT(it.drawn().x, 6);
}

TEST(Prediction, AGameThatDoesNotAskIsSentNoRulesAndNoState) {
  const auto bytes = [](bool predict, bool predicts) {
    TestGame game = Predicted("states.a.step = [{ do = 'move', speed = 5 }]");
    if (!predict) game.settings = "";
    Sitting it(game.Load(), 0, {.predicts = predicts});
    EXPECT_EQ(it.client->catalog().rules.empty(), !predict);
    EXPECT_EQ(it.client->prediction().active, predict && predicts);
    return it.client.last_datagram;
  };
  EXPECT_EQ(bytes(false, true), bytes(true, false));
}

TEST(Prediction, AClientThatHasRunInBurstsIsSoonOnlyALittleAheadAgain) {
  Sitting it(Meadow(), 100);
  const auto ahead = [&] { return it.client->frames() - it.client->applied_frames(); };
  it.match.Run(300);
  const uint32_t usual = ahead();
  for (int burst = 0; burst < 60; ++burst) {
    it.client.paused = true;
    it.match.Run(25);
    it.client.paused = false;
    it.match.Run(1);
  }
  it.match.Run(15 * 60);
  EXPECT_LE(ahead(), usual + 3);
  EXPECT_TRUE(it.client->prediction().active);
}

}  // namespace
}  // namespace statecraft
