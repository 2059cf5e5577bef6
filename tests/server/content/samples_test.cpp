// Other people's maps and sheets, which are kept outside the project.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "client/load/random_player.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "tests/support/arena.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using nlohmann::json;

class Samples : public testing::Test {
 public:
  void SetUp() override {
    if (!SamplesFolder()) GTEST_SKIP() << "STATECRAFT_SAMPLES is not set";
  }

  static std::string Read(const std::string& name) {
    return ReadFile(*SamplesFolder() / name, 1 << 20);
  }

  // What `inspect --json` says, or else its error.
  json Inspect(const std::string& name) const {
    Process inspect({"statecraft-server", "inspect", *SamplesFolder() / name, "--json"}, home);
    return inspect.Wait() == 0 ? json::parse(inspect.out()) : json(inspect.err());
  }

  // Starts a game on the map with `new`, adds the selectors, and lets 16 bots play for 5 minutes.
  void Play(const std::string& from, const std::string& map, const std::string& selectors) const {
    const std::filesystem::path folder = home.path() / "game";
    Process made({"statecraft-server", "new", folder, "--from", from, "--map",
                  *SamplesFolder() / "maps" / map},
                 home);
    ASSERT_EQ(made.Wait(), 0) << made.err();
    home.Write("game/game.toml",
               ReadFile(folder / "game.toml", 1 << 20) + "[select]\n" + selectors);
    Problems problems;
    const auto game = LoadGame({folder}, BuiltIns(), problems);
    ASSERT_FALSE(problems.any()) << testing::PrintToString(problems.Lines());

    constexpr size_t kBots = 16;
    Simulation room(game, 1);
    const Catalog catalog{.top_down = game->top_down,
                          .buttons = std::vector<std::string>(game->buttons.size())};
    std::vector<RandomPlayer> bots;
    std::array<Controls, kBots> controls;
    std::array<Mover, kBots> before;
    bots.reserve(kBots);
    for (size_t i = 0; i < kBots; ++i) bots.emplace_back(room.seats().Add(""));
    Random scatter(1);
    for (uint32_t step = 0; step < 5 * 60 * kStepsPerSecond; ++step) {
      for (PlayerId id = 0; id < kBots; ++id) {
        bots[id].Play(catalog, step, controls[id]);
        room.SetInput(id, controls[id].TakeFrame(), 0);
      }
      room.Step();
      for (PlayerId id = 0; id < kBots; ++id) {
        Entity& bot = *room.Find(room.player(id).character);
        ASSERT_FALSE(room.level().Overlaps(bot.body.Bounds(), bot.height()))
            << "in a wall at step " << step;
        const bool jumped = bot.placed_step + 1 >= room.step() || game->top_down;
        ASSERT_TRUE(jumped || room.level().CanSee(before[id].Centre(), bot.body.Centre()))
            << "through a floor at step " << step;
        // Random play stays near the start, so now and then half of them are put somewhere else.
        const Vec2 spot{static_cast<float>(scatter.Fraction()) * room.map().size.x,
                        static_cast<float>(scatter.Fraction()) * room.map().size.y};
        if (id % 2 == 1 && scatter.Chance(0.005) &&
            !room.level().Overlaps(bot.body.shape.Moved(spot), 0))
          room.Teleport(bot, spot);
        before[id] = bot.body;
      }
    }
  }

  TempFolder home;
};

TEST_F(Samples, InspectAgreesWithTheFactsOfEveryMap) {
  const json all = json::parse(Read("maps/facts.json"));
  ASSERT_FALSE(all.empty());
  for (const auto& [name, facts] : all.items()) {
    const json said = Inspect("maps/" + name);
    if (facts["orientation"] != "orthogonal") {
      EXPECT_THAT(said.dump(),
                  testing::HasSubstr("this map is " + facts["orientation"].get<std::string>()));
      continue;
    }
    ASSERT_TRUE(said.is_object()) << said;
    for (const char* key : {"width", "height", "objects"})
      EXPECT_EQ(said[key], facts[key]) << name << " " << key;
    json layers = json::array();
    for (const json& it : facts["tile_layers"])
      layers.push_back(
          {{"name", it["name"]}, {"cells", it["non_empty"]}, {"flipped", it["flipped"]}});
    EXPECT_EQ(said["tile_layers"], layers) << name;
  }
}

TEST_F(Samples, InspectAgreesWithTheFactsOfEverySheet) {
  std::istringstream page(Read("sheets/SOURCES.md"));
  json clips;
  size_t next = 0;
  size_t checked = 0;
  for (std::string line; std::getline(page, line);) {
    const auto quoted = [&] {
      return line.substr(line.find('`') + 1, line.rfind('`') - line.find('`') - 1);
    };
    if (line.starts_with("## `")) {
      EXPECT_EQ(next, clips.size());
      clips = Inspect("sheets/" + quoted())["clips"];
      next = 0;
    }
    if (!line.starts_with("| `")) continue;
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, '|');) cells.emplace_back(Trim(cell));
    const json& clip = clips.at(next++);
    EXPECT_EQ(clip["name"], quoted());
    EXPECT_EQ(clip["pass_ms"].dump(), cells.at(5)) << line;
    EXPECT_EQ(clip["play_ms"].dump(), cells.at(ParseNumber(cells.at(7)) ? 7 : 6)) << line;
    ++checked;
  }
  EXPECT_GT(checked, 30);
}

TEST_F(Samples, BotsPlayTheMelonJsMap) {
  Play("platformer", "melonjs/platformer/data/map/map1.tmx",
       "kinds.slime = { layer = 'Slimes' }\nkinds.bat = { layer = 'Flies' }");
}

TEST_F(Samples, BotsPlayThePhaserMap) {
  Play("platformer", "phaser-tilemap-posts/level.json",
       "solid = { layer = ['Ground', 'Lava'], property = 'collides' }\nkinds.crate = { layer = "
       "'Crates' }");
}

TEST_F(Samples, BotsPlayTheStickerKnightMap) {
  Play("platformer", "tiled/sticker-knight/map/sandbox.tmx",
       "kinds.crate = { property = 'bodyType = dynamic' }");
}

TEST_F(Samples, BotsPlayTheTosiosMap) {
  Play("dungeon", "tosios/small.json", "solid = { layer = 'collisions', type = 'full' }");
}

}  // namespace
}  // namespace statecraft
