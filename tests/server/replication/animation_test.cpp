#include <gtest/gtest.h>

#include "client/replica/pose.h"
#include "shared/base/format.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using Type = Happening::Type;

constexpr LinkFaults kBadLink{milliseconds(40), milliseconds(60), 0.2, 0.3};

constexpr const char* kFighter = R"toml(
  hp = 100
  size = [0.8, 1.6]
  clips = { Idle = "1s", Swing = "0.3s" }
  any_state = [{ to = "attack", when = "pressed(attack)", restart = true }]
  [states.idle]
  clip = "Idle"
  [states.attack]
  clip = "Swing"
  loop = false
  events = [{ at = 0, event = "whoosh" }, { at = "0.2s", do = "hit", damage = 1, size = [1, 1], offset = [1, 0] }]
  transitions = [{ to = "idle", exit_time = "100%" }])toml";

TestGame With(const std::string& kind) {
  return {.kinds = {{"player", kFighter}, {"actor", kind}},
          .objects = {R"({"type": "actor", "x": 6, "y": 3})"}};
}

std::string Describe(const LayerPose& pose) {
  std::string text = Format("{} since {} speed {} phase {} fade {}", pose.state->name, pose.since,
                            pose.speed, pose.phase, pose.fade);
  for (const ClipPose& it : pose.clips())
    text += Format(", {} x{} at {} frame {}", it.clip->name, it.weight, it.phase, it.frame);
  return text;
}

TEST(Animation, AThousandOneStepStatesAndTheirEventsAreEachSeenOnceAtTwentyPercentLoss) {
  Match match(With(R"(
    params = { left = 0 }
    states.rest.transitions = [{ to = "blink", after = "0.02s", when = "left > 0" }]
    states.blink.enter = [{ do = "add", param = "left", amount = -1 }]
    states.blink.events = [{ at = 0, event = "flash" }]
    states.blink.transitions = [{ to = "rest", after = 0 }])")
                  .Load(),
              {.faults = kBadLink});
  TestClient& observer = match.Join();
  FirstOf(match.room(), "actor").Set("left", 1000);
  match.Run(2200);
  EXPECT_EQ(observer.HeardOf(Type::kEntered, "blink").size(), 1000);
  EXPECT_EQ(observer.HeardOf(Type::kEvent, "flash").size(), 1000);
}

TEST(Animation, DoubledAndReorderedPacketsGiveOneEntryForEachPress) {
  Match match(With("[states.a]").Load(), {.faults = kBadLink});
  TestClient& player = match.Join();
  TestClient& observer = match.Join();
  for (int press = 0; press < 200; ++press) {
    player->controls().Tap(1);
    match.Run(1 + press % 9);
  }
  match.Run(120);
  for (TestClient* client : {&player, &observer}) {
    const auto entries = client->HeardOf(Type::kEntered, "attack");
    EXPECT_EQ(entries.size(), 200) << "attack into attack counts too";
    EXPECT_EQ(std::ranges::adjacent_find(entries, std::greater_equal(), &TestClient::Heard::step),
              entries.end());
  }
}

TEST(Animation, ThereAndBackBetweenTwoSnapshotsGivesNewStartSteps) {
  Match match(With(R"(
    params = { go = "trigger" }
    states.a.transitions = [{ to = "b", when = "go" }]
    states.b.transitions = [{ to = "a", when = true }])")
                  .Load());
  TestClient& observer = match.Join();
  Entity& actor = FirstOf(match.room(), "actor");
  actor.Set("go", 1);
  const uint32_t step = match.room().step() + 1;
  match.Run(4);
  EXPECT_EQ(observer.HeardOf(Type::kEntered, "b").at(0).step, step);
  EXPECT_EQ(observer.Sees(actor.id)->layers[0].latest().current.since, step);
}

TEST(Animation, ALateJoinerSeesAVeteransPoseAtAnyStepEvenMidBlend) {
  TestGame game = With(R"toml(
    params = { pace = { value = 0, ease = 4 }, haste = 1 }
    clips = { Stand = "1s", Run = "0.35s", Wave = "0.7s" }
    [states.move]
    blend_tree = { by = "pace", clips = { Stand = 0, Run = 6 } }
    update = [{ do = "set", param = "pace", value = "6 * random", when = "random < 0.05" }]
    transitions = [{ to = "wave", after = ["0.3s", "1s"], blend = "0.4s" }]
    [states.wave]
    clip = "Wave"
    speed = "haste"
    enter = [{ do = "set", param = "haste", value = "0.5 + random" }]
    transitions = [{ to = "move", exit_time = "100%", blend = "50%", keep_phase = true }]
    [layers.face.states.blink]
    clip = "Run")toml");
  game.settings += "\nview_range = [10, 10]";
  Match match(game.Load());
  TestClient& veteran = match.Join();
  const uint32_t actor = FirstOf(match.room(), "actor").id;
  int mid_blend = 0;
  for (int round = 0; round < 60; ++round) {
    TestClient& latecomer = match.Join();
    if (round % 2 == 1) {
      match.room().Teleport(match.CharacterOf(latecomer), {35, 1});
      match.Run(9);
      ASSERT_FALSE(latecomer.Sees(actor));
      match.room().Teleport(match.CharacterOf(latecomer), {3, 1});
      match.Run(2);
    }
    const uint32_t first = latecomer.Sees(actor)->appeared_step;
    mid_blend += LayerAt(*latecomer.Sees(actor), 0, first).fade < 1 ? 1 : 0;
    match.Run(12);
    for (int half_steps = 0; half_steps < 20; ++half_steps) {
      for (size_t layer = 0; layer < 2; ++layer) {
        const double step = first + half_steps / 2.0;
        ASSERT_EQ(Describe(LayerAt(*latecomer.Sees(actor), layer, step)),
                  Describe(LayerAt(*veteran.Sees(actor), layer, step)));
      }
    }
    latecomer->Leave();
  }
  EXPECT_GT(mid_blend, 10);
}

TEST(Animation, ABlendCrossFadesTwoClipsAndAOneShotHoldsItsLastFrame) {
  TestGame game = With(R"(
    sheet = "actor.json"
    params = { go = "trigger" }
    states.a = { clip = "Idle", transitions = [{ to = "b", when = "go", blend = "0.2s" }] }
    states.b = { clip = "Victory", loop = false })");
  game.files["actor.json"] =
      R"({"frames": [{"duration": 100}, {"duration": 100}, {"duration": 50}, {"duration": 250}],
    "meta": {"frameTags": [{"name": "Idle", "from": 0, "to": 1}, {"name": "Victory", "from": 1, "to": 3}]}})";
  Match match(game.Load());
  TestClient& client = match.Join();
  Entity& actor = FirstOf(match.room(), "actor");
  actor.Set("go", 1);
  const uint32_t start = match.room().step() + 1;
  match.Run(50);
  const auto pose = [&](int steps) { return LayerAt(*client.Sees(actor.id), 0, start + steps); };
  const LayerPose fading = pose(3);
  ASSERT_EQ(fading.clips().size(), 2);
  EXPECT_EQ(fading.clips()[0].weight, 0.25);
  EXPECT_EQ(fading.clips()[1].weight, 0.75);
  EXPECT_EQ(fading.clips()[0].clip->hash, -1090111034) << "Unity's hash of Victory";
  EXPECT_EQ(fading.clips()[1].clip->hash, 2081823275) << "and of Idle";
  EXPECT_EQ(pose(12).clips().size(), 1);
  for (const auto& [steps, frame] : {std::pair(5, 0), {6, 1}, {9, 2}, {24, 2}, {45, 2}}) {
    EXPECT_EQ(pose(steps).clips()[0].frame, frame) << steps;
  }
}

TEST(Animation, ClipsVaryByFacingOrMirror) {
  const auto clips_by_facing = [](const std::string& kind) {
    const auto game = With(kind + "\nstates.a.clip = 'Go'").Load();
    const Behaviour& behaviour = KindNamed(*game, "actor").behaviour;
    const Animation::Point& point = behaviour.animations[0].points[0];
    std::string text;
    for (size_t facing = 0; facing < kFacings; ++facing) {
      text += ((point.mirrored >> facing & 1) != 0 ? " ~" : " ") +
              behaviour.clips[point.clips[facing]].name;
    }
    return text;
  };
  const std::string tags = "clips = { R = 1, L = 1, U = 1, D = 1, UR = 1, DR = 1, Go = ";
  EXPECT_EQ(clips_by_facing("clips.Go = 1"), " Go Go Go ~Go ~Go ~Go Go Go");
  EXPECT_EQ(clips_by_facing("faces = 'left'\nclips.Go = 1"), " ~Go ~Go Go Go Go Go Go ~Go");
  EXPECT_EQ(clips_by_facing(tags + "{ right = 'R', left = 'L' } }"), " R R R L L L R R");
  EXPECT_EQ(clips_by_facing(tags + "{ right = 'R', left = 'L', up = 'U', down = 'D' } }"),
            " R R U L L L D R");
  EXPECT_EQ(
      clips_by_facing(
          tags + "{ right = 'R', up = 'U', down = 'D', up_right = 'UR', down_right = 'DR' } }"),
      " R UR U ~UR ~R ~DR D DR");
}

TEST(Animation, TheWireCarriesABlendsTargetAndNotEachValue) {
  Match match(With(R"(
    params.pace = { value = 0, ease = 10 }
    clips = { Stand = "1s", Run = "0.5s" }
    states.a.blend_tree = { by = "pace", clips = { Stand = 0, Run = 6 } })")
                  .Load());
  TestClient& client = match.Join();
  match.Run(10);
  Entity& actor = FirstOf(match.room(), "actor");
  actor.Set("pace", 6);
  match.Run(4);
  const uint32_t told = client.Sees(actor.id)->told_step;
  match.Run(8);
  EXPECT_EQ(client.Sees(actor.id)->told_step, told);
  const double blend = LayerAt(*client.Sees(actor.id), 0, told + 6).blend;
  EXPECT_TRUE(blend > 3 && blend < 5.5) << blend;
}

TEST(Animation, TheSnapshotThatNamesAnInputAsAppliedHasItsState) {
  Match match(With("[states.a]").Load(), {.faults = kBadLink});
  TestClient& player = match.Join();
  for (int press = 0; press < 40; ++press) {
    const uint32_t frame = player->frames() + 1;
    player->controls().Tap(1);
    bool checked = false;
    player.on_snapshot = [&](Client& client) {
      const size_t attacks = player.HeardOf(Type::kEntered, "attack").size();
      EXPECT_EQ(attacks, press + (client.applied_frames() >= frame ? 1 : 0));
      checked = client.applied_frames() >= frame;
    };
    match.Run(61);
    ASSERT_TRUE(checked);
  }
}

TEST(LagCompensation, ASwingThatConnectsOnTheAttackersScreenHitsAt150MsOfRoundTrip) {
  int hits = 0;
  int saved_by_rewinding = 0;
  for (int delay = 0; delay < 40; ++delay) {
    TestGame game = With("hp = 9\nsize = [0.5, 2]\n[states.a]");
    game.objects = {R"({"type": "actor", "x": 13, "y": 3})"};
    Match match(game.Load(), {.seed = 3, .faults = {milliseconds(60), milliseconds(30), 0.25}});
    TestClient& attacker = match.Join();
    match.Run(240);
    Entity& actor = FirstOf(match.room(), "actor");
    actor.Drive({-15, 0});
    match.Run(delay);
    attacker->controls().Tap(1);
    // The frame in which the attacker sees its own blade come down.
    while (attacker.HeardOf(Type::kEvent, "hit").empty() ||
           attacker->clocks().own() < attacker.HeardOf(Type::kEvent, "hit")[0].step) {
      match.Run(1);
    }
    const uint32_t step = attacker.HeardOf(Type::kEvent, "hit")[0].step;
    const auto miss_by = [&](double at) {
      return std::abs(BodyAt(*attacker.Sees(actor.id), at).feet[0] - 3.5) - 0.75;
    };
    const double on_screen =
        miss_by(step - (attacker->clocks().own() - attacker->clocks().others()));
    // The gap travels in whole steps, and a step is 0.25 m here.
    if (std::abs(on_screen) < 0.25) continue;
    EXPECT_EQ(actor.hp < 9, on_screen < 0) << delay;
    hits += actor.hp < 9 ? 1 : 0;
    saved_by_rewinding += actor.hp < 9 && miss_by(step) > 0 ? 1 : 0;
  }
  EXPECT_GT(hits, 2);
  EXPECT_GT(saved_by_rewinding, 0);
}

}  // namespace
}  // namespace statecraft
