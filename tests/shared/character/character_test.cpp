#include <gtest/gtest.h>

#include "shared/character/input.h"
#include "shared/machine/runner.h"
#include "tests/support/arena.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

// All that a client would need in order to run its own character.
class LevelAlone final : public CharacterContext {
 public:
  explicit LevelAlone(const Level& level) : CharacterContext(1), own_walls_(level) {
    set_walls(own_walls_);
  }

  void Step(Character& character, PlayerInput& input, const InputRules& rules) {
    BeginStep();
    ApplyInput(input, character, rules);
    StepMachines(character);
    StepMover(character.body, character.definition->mover, level());
    if (character.body.grounded) character.grounded_step = step();
  }

 private:
  void OnPlayback(Agent& /*agent*/, size_t /*layer*/, uint16_t /*fade_steps*/,
                  bool /*retimed*/) override {}
  void OnEvent(Agent& /*agent*/, uint16_t /*event*/, float /*value*/) override {}
  double Answer(Agent& /*asker*/, size_t /*query*/) override { return 0; }
  Terrain GatherTerrain(const Character& /*character*/) override { return level(); }
  Vec2 OffsetTo(const Character& /*character*/, Bearing /*bearing*/) override { return {}; }
  Terrain GatherProps(const Character& /*character*/, const Box& /*area*/) override {
    return level();
  }

  Walls own_walls_;
};

TEST(Character, WithOnlyALevelItMovesExactlyAsItDoesInARoom) {
  const auto game =
      TestGame{.rows = {"............", "......--....", "P...#.......", "############"},
               .kinds = {{"player", R"toml(
    coyote_time = "0.1s"
    [states.ground]
    step = [{ do = "move", speed = 5 }]
    transitions = [{ to = "air", when = "pressed(jump) and can_jump" }]
    [states.air]
    enter = [{ do = "jump", speed = 12 }]
    step = [{ do = "move", speed = 4, acceleration = 30 }]
    transitions = [{ to = "ground", when = "grounded and not rising" }])toml"}}}
          .Load();
  ForAllSeeds(10, [&](Random& random) {
    Arena arena(game);
    LevelAlone alone(arena.room().level());
    Character copy = arena.player();
    copy.clock = &alone;
    PlayerInput input;
    const InputRules rules{game->buttons, game->dead_zone, arena.room().map().size};
    alone.Step(copy, input, rules);
    for (int step = 0; step < 600; ++step) {
      if (random.Chance(0.05))
        arena.controls().SetStick({static_cast<float>(random.Between(-1, 1)), 0});
      if (random.Chance(0.05)) arena.Tap("jump");
      input.frame = Controls(arena.controls()).TakeFrame();
      arena.Step();
      alone.Step(copy, input, rules);
      ASSERT_EQ(copy.body.feet, arena.player().body.feet) << "step " << step;
    }
    EXPECT_GT(copy.launched_step, 0);
  });
}

}  // namespace

}  // namespace statecraft
