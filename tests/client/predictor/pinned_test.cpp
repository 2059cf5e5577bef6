#include <gtest/gtest.h>

#include <bit>
#include <ranges>

#include "proto/connection.pb.h"
#include "server/replication/game_version.h"
#include "server/replication/own_state_writer.h"
#include "server/replication/snapshot_writer.h"
#include "shared/protocol/input_runs.h"
#include "tests/server/bodies/scenes.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

std::string ListOf(const auto& numbers) {
  std::string text = std::to_string(numbers.size());
  for (const uint32_t number : numbers) text += " " + std::to_string(number);
  return text + "\n";
}

// A minute of random play among walls, slopes and ladders. `command` must put the character where
// the server does, to the last bit, after every step.
void ExpectThePinnedRun(std::vector<std::string> command, const TempFolder& home,
                        const std::vector<std::string>& environment = {}) {
  command.push_back(home.path() / "run.txt");
  for (const char* name : {"platformer", "dungeon"}) {
    TestGame game =
        BundledOn(name, {"..................", "....H##...---.....", "....H.........#...",
                         "....H...==....#...", ".P..H.........#...", "##################"});
    AddPolygon(game, {{6, 1}, {11.3F, 1}, {9.1F, 2.2F}});
    const GameVersion version(game.Load());
    Simulation room(version.game, 1);
    Feed feed(room);
    const PlayerId player = room.seats().Add("Ada");
    for (int step = 0; step < 2; ++step) {
      room.Step();
      feed.Capture();
    }
    const auto own = [&]() -> Entity& { return *room.Find(room.player(player).character); };
    wire::ServerMessage message;
    ASSERT_TRUE(message.ParseFromString(*version.packages[0]->manifest));
    Viewpoint viewpoint;
    OwnView view;
    OwnStateWriter().Write(own(), 0, view);
    const auto state = view.words | std::views::transform(&OwnView::Word::value);
    std::string file =
        ListOf(AsBytes(message.manifest())) + ListOf(std::array{room.step()}) +
        ListOf(SnapshotWriter().Write(feed, {own().body.feet, own().slot}, viewpoint)) +
        ListOf(state);

    Random random(5);
    Controls controls;
    std::vector<uint32_t> runs;
    std::string expected;
    for (int step = 0; step < 3600; ++step) {
      if (random.Chance(0.05)) controls.SetStick({Uniform(random, -1, 1), Uniform(random, -1, 1)});
      if (random.Chance(0.05)) controls.SetAim(FromAngle(Uniform(random, 0, 7)));
      if (random.Chance(0.1)) controls.SetButton(random.Next() % 5, random.Chance(0.4));
      const InputFrame frame = controls.TakeFrame();
      WordWriter words;
      WriteRun({frame}, words);
      runs.append_range(words.words());
      room.SetInput(player, frame, 0);
      room.Step();
      for (const float metres : {own().body.feet.x, own().body.feet.y, own().body.z})
        expected += std::to_string(std::bit_cast<uint32_t>(metres)) + " ";
    }
    home.Write("run.txt", file + ListOf(runs));
    Process run(command, home, environment);
    EXPECT_EQ(run.Wait(), 0) << run.err();
    const std::string found = run.out();
    EXPECT_TRUE(found == expected)
        << name << " differs at step "
        << std::count(expected.begin(), std::ranges::mismatch(expected, found).in1, ' ') / 3;
  }
}

TEST(PinnedRun, TheNativeClientPutsACharacterExactlyWhereTheServerDoes) {
  ExpectThePinnedRun({"statecraft-pinned-run"}, TempFolder());
}

TEST(WebPlayerPinnedRun, SoDoesWebAssembly) {
  ExpectThePinnedRun({"node", ProgramFolder() / "../wasm/bin/statecraft-pinned-run.cjs"},
                     TempFolder());
}

TEST(WinePinnedRun, SoDoesWindows) {
  const TempFolder home;
  ExpectThePinnedRun({"wine", ProgramFolder() / "../windows-x64/bin/statecraft-pinned-run.exe"},
                     home, WineEnvironment(home));
  Process({"wineserver", "--kill"}, home, WineEnvironment(home)).Wait();
}

}  // namespace
}  // namespace statecraft
