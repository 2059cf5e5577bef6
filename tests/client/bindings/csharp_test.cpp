// The Unity package against real servers, with stand-ins for Unity itself.
#include <gmock/gmock.h>

#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

// `command` runs csharp/Play.cs.
void ExpectPackageToPlay(std::vector<std::string> command, const TempFolder& home) {
  command.push_back(home.path());
  Process alone(command, home);
  EXPECT_EQ(alone.Wait(), 0) << alone.err();
  EXPECT_EQ(
      alone.out(),
      "Failed: the native library 'statecraft' is missing, too old, or for another platform\n");

  const TempFolder plain_game;
  TestGame().WriteTo(plain_game);
  const ServerProcess server({"--threads", "1"}, home);
  const ServerProcess siege({"siege", "--threads", "1"}, home);
  const ServerProcess plain({plain_game.path(), "--threads", "1"}, home);
  command.insert(command.end(), {server.address(), siege.address(), plain.address()});
  Process play(command, home, {"LD_LIBRARY_PATH=" + (ProgramFolder() / "../lib").string()});
  EXPECT_EQ(play.Wait(), 0) << play.err();
  EXPECT_EQ(play.out(), R"(Zoë: player idle Idle 2081823275 hp 100 at 1.5,4
run
chat Zoë héllo
the wrapper makes no garbage
prefabs 13 then 13, 16 pixels to a unit
it runs, turned 180, in the background: True
the component makes no garbage
Statecraft: the Animator of 'player' has no state 'Idle' on layer 0
Statecraft: there is no prefab for 'coin'; list it with none to show nothing
tiles: True, 15 m high, 민지, 0 complaints
it leaves 0 sprites
ground of 2 triangles
yard lobby Ada 19 choose Choice mage
restart: the siege is not over
Wave 1
open 1/4 lobby
)");
  // Each was closed by its finalizer, and so let go of the key.
  EXPECT_THAT(server.err(),
              testing::ContainsRegex(
                  "'leaked' in the room 'leaks' left.*'leaked' in the room 'leaks' left"));
}

TEST(Mono, PlaysThroughTheUnityPackage) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "Mono cannot load a library that is built with a sanitizer";
#endif
  const TempFolder home;
  const std::string program = home.path() / "play.exe";
  Process compiler({"mcs", "-warnaserror", "-langversion:7",
                    "-define:ENABLE_INPUT_SYSTEM;ENABLE_LEGACY_INPUT_MANAGER", "-out:" + program,
                    "-recurse:" + (SourceFolder() / "client/bindings/unity/*.cs").string(),
                    "-recurse:" + (SourceFolder() / "tests/client/bindings/csharp/*.cs").string()},
                   home);
  ASSERT_EQ(compiler.Wait(), 0) << compiler.out() << compiler.err();
  ExpectPackageToPlay({"mono", program}, home);
}

TEST(Dotnet, PlaysThroughTheUnityPackage) {
  const TempFolder home;
  Process compiler(
      {"dotnet", "build", SourceFolder() / "tests/client/bindings/csharp",
       "--disable-build-servers", "--artifacts-path", home.path() / "dotnet"},
      home,
      {"DOTNET_CLI_HOME=" + home.path().string(), "DOTNET_CLI_TELEMETRY_OPTOUT=1",
       "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0",
       "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"});
  ASSERT_EQ(compiler.Wait(), 0) << compiler.out() << compiler.err();
  ExpectPackageToPlay({"dotnet", home.path() / "dotnet/bin/Play/debug/Play.dll"}, home);
}

}  // namespace
}  // namespace statecraft
