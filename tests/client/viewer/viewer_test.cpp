#include <SDL_events.h>
#include <gmock/gmock.h>

#include <csignal>

#include "client/viewer/imgui_backend.h"
#include "client/viewer/labels.h"
#include "client/viewer/sdl_input.h"
#include "client/viewer/text_field.h"
#include "client/viewer/window.h"
#include "shared/base/png.h"
#include "shared/platform/files.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

// A server, and a viewer on a display of its own that takes real key presses and clicks.
class Desk {
 public:
  explicit Desk(const std::string& game)
      : server_({game, "--threads", "1"}, home_),
        display_({"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"},
                 home_),
        // The X libraries keep memory until exit, which is no leak of ours.
        environment_{"DISPLAY=:" + DisplayNumber(), "SDL_VIDEODRIVER=x11",
                     "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0",
                     "ASAN_OPTIONS=detect_leaks=0"},
        viewer_({"statecraft-client", server_.address(), "--trace", "--screenshot", screenshot()},
                home_, environment_) {
    AwaitState("idle");
    Do({"search", "--sync", "--name", " - Statecraft", "windowfocus", "--sync"});
  }

  ~Desk() {
    display_.Signal(SIGTERM);
    display_.Join();
  }
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;

  void Do(std::vector<std::string> words) {
    words.insert(words.begin(), "xdotool");
    ASSERT_EQ(Process(words, home_, environment_).Wait(), 0);
  }
  /// Waits for the player to enter it, later than the last one that was waited for.
  void AwaitState(const std::string& state, const std::string& layer = "") {
    const std::string line = R"("self":true,)" +
                             (layer.empty() ? "" : R"("layer":")" + layer + "\",") +
                             R"("state":")" + state + "\"";
    read_ = viewer_.AwaitOutput(line, read_);
  }
  Process& viewer() { return viewer_; }
  std::string screenshot() const { return home_.path() / "shot.png"; }

 private:
  std::string DisplayNumber() const {
    const size_t end = display_.AwaitOutput("\n", 0);
    return display_.out().substr(0, end - 1);
  }

  TempFolder home_;
  ServerProcess server_;
  Process display_;
  std::vector<std::string> environment_;
  Process viewer_;
  size_t read_ = 0;
};

TEST(Viewer, RealKeysDriveThePlatformer) {
  Desk desk("platformer");
  desk.Do({"keydown", "a"});
  desk.AwaitState("walk");
  desk.Do({"keydown", "Shift_L"});
  desk.AwaitState("run");
  desk.Do({"keyup", "a", "keyup", "Shift_L"});
  desk.AwaitState("idle");
  desk.Do({"key", "F1", "key", "space"});
  desk.AwaitState("jump");
  desk.AwaitState("idle");
  desk.Do({"mousemove", "600", "300", "click", "1"});
  desk.AwaitState("attack");
  desk.AwaitState("idle");
  desk.Do({"key", "k"});
  desk.AwaitState("shoot", "arms");
  desk.viewer().Signal(SIGINT);
  EXPECT_EQ(desk.viewer().Wait(), 0);
  EXPECT_EQ(SizeOfPng(ReadFile(desk.screenshot(), kLargestAsset))->width, 1280);
}

TEST(Viewer, RealClicksAndKeysDriveTheDungeon) {
  Desk desk("dungeon");
  desk.Do({"mousemove", "400", "400", "click", "1"});
  desk.AwaitState("travel");
  desk.AwaitState("idle");
  desk.Do({"click", "3"});
  desk.AwaitState("cast");
  desk.AwaitState("idle");
  desk.Do({"keydown", "e"});
  desk.AwaitState("channel");
  desk.Do({"keyup", "e", "keydown", "Up"});
  desk.AwaitState("walk");
  EXPECT_THAT(desk.viewer().out(), HasSubstr(R"("kind":"fireball")"));
}

TEST(Viewer, WithAScreenshotAndNoWindowItStillPrintsChatAndAnnouncements) {
  const TempFolder home;
  const ServerProcess server({"siege", "--threads", "1"}, home);
  std::vector<std::string> command = server.HeadlessClient("민지");
  command.insert(command.end(), {"--screenshot", home.path() / "그림.png", "--script",
                                 home.Write("script", "0 command ready"), "--seconds", "60"});
  Process viewer(command, home, {"ASAN_OPTIONS=detect_leaks=0"});
  viewer.Await("* Wave 1");
  viewer.Signal(SIGINT);
  EXPECT_EQ(viewer.Wait(), 0);
  EXPECT_TRUE(exists(home.path() / "그림.png"));
}

TEST(Window, DrawsEachScriptAndTakesAWordFromAnInputMethod) {
  Window window(true);
  std::array<char, 64> typed{};
  bool entered = false;
  const auto frames = [&](bool with_field) {
    for (int i = 0; i < 4; ++i) {
      window.BeginFrame();
      Label({100, 100}, "민지 さくら 李雷 Иван", IM_COL32_WHITE);
      if (with_field && !ImGui::IsAnyItemActive() && !entered) ImGui::SetKeyboardFocusHere();
      if (with_field && TextField("line", typed, nullptr, ImGuiInputTextFlags_EnterReturnsTrue))
        entered = true;
      window.EndFrame();
    }
  };
  const auto has = [](char16_t letter) {
    return ImGui::GetIO().Fonts->Fonts[0]->FindGlyphNoFallback(letter) != nullptr;
  };
  // As the viewer hands them on. True if it got past the input method.
  const auto send = [&](uint32_t type, std::string_view text) {
    SDL_Event event{.padding = {}};
    event.type = type;
    text.copy(type == SDL_TEXTINPUT ? event.text.text : event.edit.text, text.size());
    const bool passes = !TakeCompositionEvent(event);
    if (passes) ImGui_ImplSDL2_ProcessEvent(&event);
    frames(true);
    return passes;
  };
  frames(false);
  for (const char16_t letter : std::u16string_view(u"민さ李ИA"))
    EXPECT_TRUE(has(letter)) << static_cast<int>(letter);
  EXPECT_FALSE(has(u'안'));
  EXPECT_FALSE(SDL_IsTextInputActive()) << "the game's keys must not go to an input method";
  frames(true);
  EXPECT_TRUE(SDL_IsTextInputActive());
  send(SDL_TEXTEDITING, "안");
  EXPECT_TRUE(has(u'안'));
  EXPECT_STREQ(typed.data(), "");
  EXPECT_FALSE(send(SDL_KEYDOWN, ""));
  send(SDL_TEXTINPUT, "안녕");
  EXPECT_STREQ(typed.data(), "안녕");
  EXPECT_TRUE(has(u'녕'));
  EXPECT_TRUE(send(SDL_KEYDOWN, ""));
}

TEST(Viewer, WithoutADisplayItNamesHeadless) {
  const TempFolder home;
  Process viewer(
      {"statecraft-client", "127.0.0.1:1"}, home,
      {"DISPLAY=", "WAYLAND_DISPLAY=none", "SDL_VIDEODRIVER=", "ASAN_OPTIONS=detect_leaks=0"});
  EXPECT_EQ(viewer.Wait(), 1);
  EXPECT_THAT(viewer.err(), HasSubstr("give --headless"));
}

TEST(Viewer, TheServerAndTheLoadTesterLinkNoGraphicsLibrary) {
  const TempFolder home;
  for (const std::string program : {"server", "load", "client"}) {
    Process ldd({"ldd", ProgramFolder() / ("statecraft-" + program)}, home);
    ASSERT_EQ(ldd.Wait(), 0);
    EXPECT_EQ(testing::Value(ldd.out(), testing::ContainsRegex("SDL|X11|GL|png")),
              program == "client")
        << ldd.out();
  }
}

TEST(InputMap, BindsAGamepadToTheGamesNamedButtons) {
  const Catalog catalog{.buttons = {"wave", "Jump", "dash"},
                        .uses_aim = true,
                        .bindings = {{}, {}, {"pad y", "Tab"}}};
  SdlInput map(catalog);
  EXPECT_EQ(map.Help(), "move: WASD   wave: J   Jump: Space   dash: Tab");
  Controls controls;
  const auto press = [&](uint8_t button) {
    map.OnEvent({.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = button}}, controls);
    return controls.TakeFrame().pressed;
  };
  EXPECT_EQ(press(SDL_CONTROLLER_BUTTON_B), 1);
  EXPECT_EQ(press(SDL_CONTROLLER_BUTTON_A), 2);
  EXPECT_EQ(press(SDL_CONTROLLER_BUTTON_Y), 4);
  map.OnEvent({.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                         .axis = SDL_CONTROLLER_AXIS_LEFTX,
                         .value = -16384}},
              controls);
  map.OnEvent({.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                         .axis = SDL_CONTROLLER_AXIS_RIGHTY,
                         .value = -32767}},
              controls);
  const InputFrame frame = controls.TakeFrame();
  EXPECT_EQ(frame.stick_x, -64);
  EXPECT_EQ(frame.aim, 256);
}

}  // namespace
}  // namespace statecraft
