// What version 0.1.0 stored, which every later one must open whole. Never make these files anew.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "client/native/udp_client.h"
#include "client/replica/scenery.h"
#include "shared/base/named_values.h"
#include "shared/platform/files.h"
#include "shared/token/token.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

const std::filesystem::path& Stored() {
  static const std::filesystem::path folder = SourceFolder() / "tests/release-1/files";
  return folder;
}

// A copy of the state folder, as a server writes to it.
struct StoredState : TempFolder {
  StoredState() {
    for (const auto& file : std::filesystem::directory_iterator(Stored() / "state"))
      Write(file.path().filename(), ReadFile(file, 1 << 20));
  }
};

TEST(Release1, ItsGameIsSoundAndAPlayerGetsTheirSavesBack) {
  const StoredState state;
  Process check({"statecraft-server", "check", Stored() / "game"}, state);
  EXPECT_EQ(check.Wait(), 0) << check.out();

  const std::string secret(32, 's');
  const ServerProcess server({Stored() / "game", "--state-dir", state.path()}, state,
                             {"STATECRAFT_TOKEN_SECRET=" + secret});
  const auto join_as = [&](const std::string& player) {
    return ClientOptions{
        .token = MintToken({.player_id = player, .expires = UnixSeconds() + 3600}, secret)};
  };
  UdpClient ada(HostPort::Parse(server.address()), join_as("ada"));
  UdpClient mallory(HostPort::Parse(server.address()), join_as("mallory"));
  Eventually("both answers", [&] {
    ada.Poll();
    mallory.Poll();
    return ada.client().joined() && ada.client().replica().own() != nullptr &&
           mallory.client().ending();
  });
  const RemoteEntity& own = *ada.client().replica().own();
  NamedValues values;
  for (size_t index = kBuiltInValues; index < own.values.size(); ++index)
    values[own.kind->values[index].name] = own.ValueAt(index, ada.client().replica().step());
  EXPECT_EQ(values, (NamedValues{{"gold", 41}, {"ratio", 0.25}, {"seen", 1}}));
  EXPECT_EQ(mallory.client().ending()->message, "this player is banned: a trial");
}

TEST(Release1, ItsBansAreAllThere) {
  const StoredState state;
  Process list({"statecraft-server", "ban", "--state-dir", state.path()}, state);
  EXPECT_EQ(list.Wait(), 0);
  EXPECT_EQ(list.out(), "address\t203.0.113.0/24\ta trial\nplayer\tmallory\ta trial\n");
}

TEST(Release1, ItsRecordingPlaysAndVerifiesUntilMonstersTakeOtherPaths) {
  const TempFolder home;
  const std::string file = Stored() / "siege.recording";
  Process verify({"statecraft-server", "replay", file, "--verify"}, home);
  EXPECT_EQ(verify.Wait(), 3) << verify.err();
  EXPECT_THAT(verify.out(), HasSubstr("704 steps are as recorded. The rest cannot be checked"));

  const ServerProcess replay({"replay", file}, home);
  UdpClient viewer(HostPort::Parse(replay.address()), {.asset_cache = home.path() / "assets"});
  Client& client = viewer.client();
  client.controls().Command({"speed", "8"});
  Eventually("the last frame", [&] {
    viewer.Poll(std::chrono::milliseconds(5));
    return client.playhead() && client.replica().step() == client.playhead()->last_step;
  });
  EXPECT_GE(client.replica().step(), 714);
  EXPECT_FALSE(DecodeScenery(client.catalog(), client.assets()).tiles.empty());
}

TEST(Release1, ItsLoadReportGivesTheSameFigures) {
  const TempFolder home;
  const std::string again = home.path() / "again.json";
  Process merge({"statecraft-load", "--merge", Stored() / "load.json", "--json", again}, home);
  ASSERT_EQ(merge.Wait(), 0) << merge.err();
  const auto stored = nlohmann::json::parse(ReadFile(Stored() / "load.json", 1 << 20));
  const auto merged = nlohmann::json::parse(ReadFile(again, 1 << 20));
  for (const char* key : {"connected", "failed", "snapshots_per_second", "latency_ms", "valid"})
    EXPECT_EQ(merged.at(key), stored.at(key)) << key;
}

}  // namespace

}  // namespace statecraft
