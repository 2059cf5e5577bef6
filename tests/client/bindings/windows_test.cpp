// The Windows library under Wine. `./dev test --windows` builds it, and runs this.
#include <gmock/gmock.h>

#include <regex>

#include "tests/support/process.h"

namespace statecraft {
namespace {

TEST(Wine, ACProgramPlaysOnTheDllAndKeepsItsIdentityInAFolderWithAKoreanName) {
  const TempFolder home;
  const ServerProcess server({"--threads", "1"}, home);
  const std::vector<std::string> environment = WineEnvironment(home);
  const auto play = [&](const std::string& host, const std::vector<std::string>& folder) {
    std::vector<std::string> command = {
        "wine", ProgramFolder() / "../windows-x64/bin/statecraft-c-example.exe",
        host + ":" + server.port()};
    command.append_range(folder);
    const size_t before = server.err().size();
    Process program(command, home, environment);
    EXPECT_EQ(program.Wait(), 0) << program.err();
    EXPECT_EQ(program.out(), "민지 walks, with sprites to draw\r\n민지: 안녕\r\n");
    const std::string log = server.err().substr(before);
    std::smatch id;
    EXPECT_TRUE(std::regex_search(log, id, std::regex("key-\\w+"))) << log;
    return id.str();
  };
  const std::string id = play("127.0.0.1", {"Z:" + home.path().string()});
  EXPECT_EQ(play("localhost", {"Z:" + home.path().string()}), id);
  EXPECT_TRUE(exists(home.path() / "플레이어/known_servers" / ("localhost_" + server.port())));
  EXPECT_NE(play("127.0.0.1", {}), id);
  EXPECT_TRUE(
      std::ranges::any_of(std::filesystem::directory_iterator(home.path() / "wine/drive_c/users"),
                          [](const auto& user) {
                            return exists(user.path() / "AppData/Local/statecraft/players") &&
                                   exists(user.path() / "AppData/Local/statecraft/cache/assets");
                          }));
  Process({"wineserver", "--kill"}, home, environment).Wait();
}

}  // namespace
}  // namespace statecraft
