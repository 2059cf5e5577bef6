#include <gmock/gmock.h>

#include <csignal>

#include "client/native/udp_client.h"
#include "server/saves/save_editing.h"
#include "server/saves/sqlite_saves.h"
#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/redis_process.h"
#include "tests/support/saving_server.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

class SavesCommand : public testing::Test {
 public:
  /// Runs `statecraft-server saves`, and gives its status and all that it says.
  std::pair<int, std::string> Run(std::vector<std::string> words) const {
    words.insert(words.begin(), {"statecraft-server", "saves"});
    Process command(words, home);
    const int status = command.Wait();
    return {status, command.out() + command.err()};
  }

  void Put(const std::string& player, double gold) const {
    SqliteSaves saves(state, "test");
    EditSaves(saves, {{player, {{{"gold", gold}}}}},
              [](const SaveRecord& stored, const SaveRecord& brought) {
                return stored.With(brought.values);
              });
  }
  double Gold(const std::string& player) const {
    return SqliteSaves(state, "test").Read({player})[player].values["gold"].number();
  }

  /// Joins a real server, earns a coin, and gives the total that it confirms.
  static double Earn(const ServerProcess& server) {
    UdpClient client(HostPort::Parse(server.address()), {.player_key = Key{1}});
    Eventually("the join", [&] {
      client.Poll(std::chrono::milliseconds(5));
      return client.client().joined();
    });
    client.client().Command("earn");
    Eventually("the save", [&] {
      client.Poll(std::chrono::milliseconds(5));
      return !client.client().bulletin().saved().empty();
    });
    return client.client().bulletin().saved().at("gold");
  }
  static TestGame Earning(const std::string& settings) {
    TestGame game = Saving("gold = { save = true }",
                           "[{ do = 'add', param = 'gold', when = 'command(earn)' }]");
    game.settings = settings + "\ncommands.earn = {}";
    return game;
  }

  TempFolder home;
  const std::filesystem::path state = home.path() / "statecraft";
  const std::string file = home.path() / "copy";
};

auto Says(int status, const std::string& words) { return testing::Pair(status, HasSubstr(words)); }

TEST_F(SavesCommand, ABackupOfARunningServerIsRestoredOverWhatACrashLeft) {
  Earning("name = 'test'").WriteTo(home);
  {
    ServerProcess server({home.path()}, home);
    ASSERT_EQ(Earn(server), 1);
    EXPECT_THAT(Run({"backup", file}), Says(0, "Backed up 1 players"));
    EXPECT_THAT(Run({"backup", file}), Says(1, "exists already"));
    EXPECT_THAT(Run({"restore", file}), Says(1, "stop the servers of 'test' first"));
    ASSERT_EQ(Earn(server), 2);
    server.Signal(SIGKILL);
    server.Join();
  }
  EXPECT_THAT(Run({"restore", file}), Says(0, "What was there is kept in"));
  EXPECT_EQ(Earn(ServerProcess({home.path()}, home)), 2);
}

TEST_F(SavesCommand, RestoreSetsADamagedFileAside) {
  Put("ada", 5);
  Run({"backup", file});
  WriteFile(SaveFile(state), "");
  EXPECT_THAT(Run({"show", "ada"}), Says(1, "damaged"));
  EXPECT_THAT(Run({"restore", file}), Says(0, "The damaged file is now"));
  EXPECT_EQ(Gold("ada"), 5);
}

TEST_F(SavesCommand, ImportKeepsWhatIsNewerUnlessToldAndDeleteRemovesOnePlayer) {
  Put("Zoë", 0.1);
  Put("ada", 3e9);
  ASSERT_EQ(Run({"export", file}).first, 0);
  Put("ada", 7);
  EXPECT_THAT(Run({"import", file}), Says(0, "--overwrite"));
  EXPECT_EQ(Gold("ada"), 7);
  Run({"import", file, "--overwrite"});
  EXPECT_THAT(Run({"show", "ada"}), Says(0, R"("values":{"gold":3000000000})"));
  EXPECT_THAT(Run({"delete", "ada"}), Says(0, "Deleted"));
  EXPECT_THAT(Run({"show", "ada"}), Says(1, "nothing is saved for 'ada'"));
  EXPECT_EQ(Gold("Zoë"), 0.1);
}

TEST_F(SavesCommand, ImportReadsAFileAsEditorsSaveItAndNamesAWrongLine) {
  WriteFile(
      file,
      "\xEF\xBB\xBF{\"game\":\"Test\",\"player\":\"Zoe\u0308\",\"values\":{\"Gold\":5.0}}\r\n\r\n");
  EXPECT_THAT(Run({"import", file}), Says(0, "Imported 1 of 1"));
  EXPECT_EQ(Gold("Zoë"), 5);
  WriteFile(file,
            "{\"game\":\"test\",\"player\":\"a\",\"values\":{\"gold\":1}}\n{\"game\":\"test\","
            "\"player\":\"b\",\"value\":{}}");
  EXPECT_THAT(Run({"import", file}), Says(1, "copy:2: "));
  EXPECT_EQ(Gold("a"), 0);
}

TEST_F(SavesCommand, SavesGoIntoAFleetAndComeBackOnlyByTheCommandThatTheRefusalNames) {
  const RedisProcess redis;
  Earning("name = 'test'").WriteTo(home);
  const auto visit = [&](std::vector<std::string> options) {
    options.push_back(home.path());
    ServerProcess server(options, home);
    const double gold = Earn(server);
    server.Signal(SIGINT);
    EXPECT_EQ(server.Wait(), 0);
    return gold;
  };
  EXPECT_EQ(visit({}), 1);
  EXPECT_EQ(visit({"--redis", redis.url()}), 2);
  Process alone({"statecraft-server", home.path(), "--bind", "127.0.0.1", "--port", "0"}, home);
  EXPECT_EQ(alone.Wait(), 1);
  EXPECT_THAT(alone.err(), HasSubstr("saves leave-fleet"));
  EXPECT_THAT(Run({"leave-fleet", "--game", home.path(), "--redis", redis.url()}),
              Says(0, "Brought back 1"));
  EXPECT_EQ(visit({}), 3);
  EXPECT_EQ(visit({"--redis", redis.url()}), 4);
  EXPECT_THAT(Run({"export", "--game", "test", "--redis", redis.url()}), Says(0, R"("gold":4)"));
}

TEST_F(SavesCommand, AGameWithNoNameKeepsItsSavesWhenItsLinkIsPointedAtTheNextRelease) {
  const std::array<TempFolder, 2> releases;
  const std::filesystem::path link = home.path() / "current";
  for (double gold = 0; const TempFolder& release : releases) {
    Earning("").WriteTo(release);
    remove(link);
    create_directory_symlink(release.path(), link);
    EXPECT_EQ(Earn(ServerProcess({link}, home)), ++gold);
  }
}

TEST_F(SavesCommand, ADrainThatLosesProgressDoesNotExitWithZero) {
  Saving("steps = { save = true }", "[{ do = 'add', param = 'steps' }]").WriteTo(home);
  ServerProcess server({home.path(), "--drain-seconds", "0"}, home);
  const Process client(server.HeadlessClient(), home);
  AwaitPlayers(Http{server.admin_port()}, 1);
  remove(SaveFile(state));
  server.Await("removed, emptied or replaced");
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 1);
  EXPECT_THAT(server.err(), HasSubstr("the last progress of 1 players could not be saved"));
}

}  // namespace
}  // namespace statecraft
