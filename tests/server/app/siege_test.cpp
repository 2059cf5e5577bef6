#include <gmock/gmock.h>

#include "shared/base/format.h"
#include "tests/support/json_lines.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// As "state@since", each once.
std::vector<std::string> Phases(const std::string& trace, bool with_steps = false) {
  std::vector<std::string> phases;
  uint32_t last = 0;
  for (const nlohmann::json& line : JsonLines(trace)) {
    if (line["kind"] != "room" || std::exchange(last, line["since"]) == line["since"]) continue;
    phases.push_back(line["state"].get<std::string>() +
                     (with_steps ? "@" + line["since"].dump() : ""));
  }
  return phases;
}

TEST(Siege, OnePlayerWhoOnlyReadiesUpLoses) {
  const TempFolder home;
  Process simulate({"statecraft-server", "simulate", "siege", "--script",
                    home.Write("s", "1 command ready"), "--seconds", "300"},
                   home);
  ASSERT_EQ(simulate.Wait(), 0);
  EXPECT_THAT(Phases(simulate.out()), ElementsAre("lobby", "rest", "fight", "lost"));
}

TEST(Siege, TwoScriptedClientsChooseReadyUpCrossAndReachAResultWhichALateJoinerSees) {
  const TempFolder home;
  ServerProcess server({"siege", "--seed", "1"}, home);
  // They fight for long enough to clear the yard, and then let themselves be overrun.
  const auto play = [&](const std::string& kind, const std::string& more) {
    std::string script = Format("0.5 command choose {}\n3 command ready\n{}", kind, more);
    for (int tick = 12; tick < 4 * 30; ++tick) script += Format("{} press attack\n", tick / 4.0);
    return std::vector<std::string>{
        "statecraft-client", server.address(),         "--headless", "--trace", "--name", kind,
        "--script",          home.Write(kind, script), "--seconds",  "200"};
  };
  Process monk(play("monk", ""), home);
  monk.Await("joined the room");
  Process mage(play("mage", "1 hold left\n1.5 release left\n"), home);
  mage.AwaitOutput(R"("kind":"mage","self":true)", 0);
  monk.Await("* To the");

  Process late({"statecraft-client", server.address(), "--headless", "--trace", "--spectate"},
               home);
  late.AwaitOutput(R"("kind":"room")", 0);
  monk.Await("* Wave 3");
  for (const Process* client : {&monk, &mage, &late}) client->AwaitOutput(R"("state":"lost")", 0);
  const std::vector<std::string> seen = Phases(monk.out(), true);
  const std::vector<std::string> seen_late = Phases(late.out(), true);
  EXPECT_THAT(Phases(monk.out()), testing::IsSupersetOf({"lobby", "fight", "march", "lost"}));
  EXPECT_EQ(seen_late, std::vector(seen.end() - std::ssize(seen_late), seen.end()));
  EXPECT_THAT(monk.err(), HasSubstr("The keep has fallen"));
}

}  // namespace
}  // namespace statecraft
