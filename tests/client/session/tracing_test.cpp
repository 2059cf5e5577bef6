#include "client/session/tracing.h"

#include <gtest/gtest.h>

#include "tests/support/json_lines.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

TEST(Tracing, ALineHasASharedParameterOnceItHasChanged) {
  Match match(TestGame{.kinds = {{"player", R"toml(
      params = { gold = { value = 5, share = "everyone" }, fame = { value = 2, share = "everyone" } }
      states.a.transitions = [{ to = "b", when = "pressed(jump)" }]
      states.b.enter = [{ do = "add", param = "gold" }])toml"}}}
                  .Load());
  TestClient& client = match.Connect();
  std::string trace;
  client.on_snapshot = [&](Client& it) { trace += TraceOf(it.catalog(), it.replica()); };
  match.Run(30);
  client->controls().Tap(0);
  match.Run(30);
  const std::vector<nlohmann::json> lines = JsonLines(trace);
  ASSERT_EQ(lines.size(), 2) << trace;
  EXPECT_FALSE(lines[0].contains("params"));
  EXPECT_EQ(lines[1].at("params"), nlohmann::json::parse(R"({"gold": 6})"));
}

}  // namespace
}  // namespace statecraft
