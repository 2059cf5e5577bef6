// The web player in headless Chromium. `./dev test --web` builds it, and runs these.
#include <gmock/gmock.h>

#include <csignal>

#include "client/native/udp_client.h"
#include "shared/platform/files.h"
#include "tests/browser/browser.h"
#include "tests/browser/nginx.h"
#include "tests/support/redis_process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kOwn = "statecraft.entities().find(it => it.own)";

// The first block of that language in the manual's page.
std::string ManualBlock(const std::string& language) {
  const std::string page = ReadFile(SourceFolder() / "docs/web.md", 1 << 20);
  const size_t begin = page.find("```" + language + "\n") + language.size() + 4;
  return page.substr(begin, page.find("```", begin) - begin);
}

std::string Replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

class WebPlayer : public testing::Test {
 public:
  /// Without WebGL the player draws on a plain canvas, which is quicker where there is no GPU.
  explicit WebPlayer(bool webgl = true)
      : browser(home, {webgl ? "--enable-unsafe-swiftshader" : "--disable-3d-apis",
                       "--disable-gpu-compositing", "--ignore-certificate-errors"}) {
    // With no GPU, WebGL at full size leaves the test little of the processor.
    const int scale = webgl && Environment("STATECRAFT_SCREENSHOTS").empty() ? 1 : 2;
    browser.SetScreen(640 * scale, 360 * scale, false);
  }

  void Serve(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) {
    arguments.insert(arguments.end(), {"--web", "--threads", "2"});
    server.emplace(std::move(arguments), home, environment);
    // Not localhost, which a browser lets do more than it does another machine.
    link = "http://game.test:" + server->port() + "/";
  }
  Client& AddNative(ClientOptions options) {
    return native.emplace(HostPort::Parse(server->address()), std::move(options)).client();
  }

  void Until(const std::string& what, const std::function<bool()>& done) {
    Eventually(what, [&] {
      if (native) native->Poll();
      return done();
    });
  }
  void Await(const std::string& expression) {
    try {
      Until(expression, [&] { return browser.Holds(expression); });
    } catch (const std::runtime_error&) {
      ADD_FAILURE() << "the page says: " << browser.Text("body")
                    << "\nits errors: " << Join(browser.TakeErrors(), "\n");
      throw;
    }
  }
  void AwaitText(const std::string& selector, const std::string& text) {
    Until(text, [&] { return browser.Text(selector).contains(text); });
  }
  void Click(const std::string& text) {
    Until(text, [&] {
      return browser.Click(Format("//*[self::button or self::summary][.='{}']", text));
    });
  }
  void Fill(const std::string& id, const std::string& text) {
    Await(Format("{}.checkVisibility()", "document.getElementById('" + id + "')"));
    browser.Run(Format("const it = document.getElementById('{}'); it.focus(); it.select()", id));
    browser.Type(text);
  }
  void AwaitPlay() {
    Await(Format("{} && !statecraft.reconnecting && document.querySelector('#labels span')", kOwn));
  }
  json Own(const std::string& property) {
    return browser.Run(Format("return {}.{}", kOwn, property));
  }
  /// `go` must start it moving to the right, and `stop` end that.
  void ExpectToWalk(const std::function<void()>& go, const std::function<void()>& stop) {
    const double x = Own("x");
    go();
    Await(Format("{}.x > {}", kOwn, x + 0.3));
    stop();
  }
  void ExpectKeysToWork() {
    ExpectToWalk([&] { browser.SetKey("KeyD", true); }, [&] { browser.SetKey("KeyD", false); });
  }

  TempFolder home;
  std::optional<ServerProcess> server;
  std::string link;
  Browser browser;
  std::optional<UdpClient> native;
};

class WebPlayerInEachGame : public WebPlayer, public testing::WithParamInterface<std::string> {
 public:
  /// Gives a copy of the game a second map, and a command that goes there.
  void AddWarp(const fs::path& game) const {
    const bool siege = GetParam() == "siege";
    fs::copy(game / (siege                     ? "yard.tmj"
                     : GetParam() == "dungeon" ? "crypt.tmj"
                                               : "meadow.tmj"),
             game / "elsewhere.tmj");
    const std::string settings = ReadFile(game / "game.toml", 1 << 20);
    WriteFile(game / "game.toml",
              (siege ? Replaced(settings, "maps = [", "maps = ['elsewhere.tmj', ")
                     : "maps = ['elsewhere.tmj']\n" + settings) +
                  "\n[commands.warp]\n");
    AppendToFile(game / "kinds" / (siege ? "hero.toml" : "player.toml"),
                 "\n[layers.warp.states.waiting]\nstep = [{ do = 'travel', map = 'elsewhere', when "
                 "= 'command(warp)' }]\n");
  }
};

TEST_P(WebPlayerInEachGame, PlaysAndChatsWithANativeClientThroughReloadsTravelAndACutBehindNginx) {
  const fs::path game = home.path() / GetParam();
  fs::copy(SourceFolder() / "shared/games" / GetParam(), game, fs::copy_options::recursive);
  Serve({game, "--trust-proxy", "127.0.0.1"});
  Nginx proxy(Replaced(ManualBlock("nginx"), "7350", server->port()));
  const std::string markup = "<img src=x onerror=alert(1)>";
  Client& other = AddNative({.name = markup, .room = "den", .wants_roster = true});
  browser.Open("http://game.test:" + proxy.port() + "/play/?name=%EB%AF%BC%EC%A7%80&room=den");
  AwaitPlay();
  ExpectKeysToWork();
  const auto together = [&] {
    Await(Format("statecraft.entities().some(it => it.name === '{}')", markup));
    Until("the browser's character", [&] {
      const std::vector<RosterMember>& roster = other.bulletin().roster();
      const auto found = std::ranges::find(roster, "민지", &RosterMember::name);
      return roster.size() == 2 && found != roster.end() && !found->away &&
             other.replica().Find(found->entity) != nullptr;
    });
  };
  together();

  browser.Press("Enter");
  browser.DevTools("Input.imeSetComposition",
                   {{"text", "안"}, {"selectionStart", 1}, {"selectionEnd", 1}});
  // This one is the input method's.
  browser.Press("Enter");
  browser.Type("안녕하세요");
  browser.Press("Enter");
  std::string heard;
  Until("the chat", [&] {
    const std::optional<ChatLine> line = other.bulletin().TakeChat();
    if (line && line->name == "민지") heard = line->text;
    return !heard.empty();
  });
  EXPECT_EQ(heard, "안녕하세요");
  other.Say("<b>반가워요</b>");
  AwaitText("#lines", markup + "<b>반가워요</b>");
  AwaitText("#labels", markup);
  AwaitText("#scores", markup);
  EXPECT_FALSE(browser.Holds("document.querySelector('img, #lines b')"));
  browser.Screenshot("desktop-" + GetParam());

  const json id = Own("id");
  browser.Reload();
  AwaitPlay();
  EXPECT_EQ(Own("id"), id) << "the page came back to its character";
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());

  proxy.Kill();
  AwaitText("#notice", "Reconnecting");
  browser.Screenshot("desktop-reconnecting");
  proxy.Start();
  AwaitPlay();
  EXPECT_EQ(Own("id"), id);
  together();

  AddWarp(game);
  server->Signal(SIGHUP);
  Click("warp");
  Await("statecraft.scene.catalog.map === 'elsewhere'");
  AwaitPlay();
  together();
  ExpectKeysToWork();
  EXPECT_THAT(browser.TakeErrors(), Each(HasSubstr("WebSocket connection")));
}

INSTANTIATE_TEST_SUITE_P(WebPlayer, WebPlayerInEachGame,
                         testing::Values("platformer", "dungeon", "siege"),
                         [](const auto& it) { return it.param; });

class WebPlayerInTheVillage : public WebPlayer {
 public:
  WebPlayerInTheVillage() : WebPlayer(false) {}

  /// Walks there and stops, hitting whatever is in the way if `fights`.
  void WalkTo(double x, bool fights = false) {
    browser.Run(Format(R"js(window.arrived = false;
      let still = 0;
      const walk = setInterval(() => {{
        const gap = {} - {}.x;
        const foe = {} && statecraft.entities().some(it => it.kind.name === 'slime' && it.hp > 0 && (it.x - {}.x) * Math.sign(gap) > 0 && Math.abs(it.x - {}.x) < 1.9);
        statecraft.setButton('attack', foe && Math.abs(gap) >= 0.6 && performance.now() % 200 < 100);
        statecraft.setStick(foe || Math.abs(gap) < 0.6 ? 0 : Math.sign(gap) * Math.min(1, 0.2 + Math.abs(gap) / 4), 0);
        still = Math.abs(gap) < 0.6 ? still + 1 : 0;
        if (still > 15) {{ clearInterval(walk); window.arrived = true; }}
      }}, 16))js",
                       x, kOwn, fights, kOwn, kOwn));
    Await("window.arrived");
  }
  void Pick(const std::string& panel, const std::string& text) {
    Until(text,
          [&] { return browser.Click(Format("//*[@id='{}']//button[bdi='{}']", panel, text)); });
  }
};

TEST_F(WebPlayerInTheVillage, TakesAQuestShopsFightsAndComesBackToItsBag) {
  Serve({"village", "--seed", "1"});
  browser.Open(link + "?name=%3Ci%3EAda");
  AwaitPlay();
  AwaitText("#inventory", "Potion");
  WalkTo(6.5);
  browser.Press("KeyE");
  AwaitText("#dialogue", "Goblins have camped");
  browser.Screenshot("village-quest");
  browser.Press("Digit1");
  AwaitText("#character", "0 of 3 goblins");

  WalkTo(18.5);
  Await("document.getElementById('dialogue').hidden");
  browser.Press("KeyE");
  AwaitText("#dialogue", "Welcome, <i>Ada!");
  Pick("dialogue", "Show me your wares");
  Pick("dialogue", "Antidote");
  AwaitText("#inventory", "Antidote");
  Pick("dialogue", "Iron sword");
  AwaitText("#lines", "that costs 40 gold, and you have 9");
  browser.Screenshot("village-shop");
  browser.SetScreen(390, 760, true);
  browser.Screenshot("village-phone");
  browser.SetScreen(1280, 720, false);
  Pick("dialogue", "Goodbye");
  Pick("inventory", "Antidote");
  AwaitText("#lines", "you are not poisoned");

  WalkTo(30, true);
  browser.Screenshot("village-field");
  Await("statecraft.savedContents.bag?.Antidote === 1");
  Click("Menu");
  Click("Leave");
  Click("Play");
  AwaitPlay();
  Await("statecraft.contents(statecraft.focus).bag?.Antidote === 1");
  AwaitText("#character", "0 of 3 goblins");
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());
}

class WebPlayerOnEachScreen : public WebPlayer, public testing::WithParamInterface<std::string> {
 public:
  WebPlayerOnEachScreen() : WebPlayer(false) {}
};

TEST_P(WebPlayerOnEachScreen, AsksForAPasswordListsRoomsInvitesWatchesAndSaysWhyItEnded) {
  if (GetParam() == "phone") browser.SetScreen(390, 760, true);
  if (GetParam() == "sideways") browser.SetScreen(800, 360, true);
  const auto shoot = [&](const std::string& name) {
    browser.Screenshot(GetParam() + "-" + name);
    EXPECT_TRUE(browser.Holds("document.documentElement.scrollWidth <= innerWidth")) << name;
  };
  Serve({"siege"}, {"STATECRAFT_PASSWORD=sesame"});
  const Client& host = AddNative({.name = "Bo", .room = "<i>den</i>", .password = "sesame"});
  Until("the host", [&] { return host.joined(); });
  browser.Open(link);
  Fill("name", "Ada");
  Fill("password", "wrong");
  Click("Play");
  AwaitText("#problem", "the password is wrong");
  shoot("refused");
  Fill("password", "sesame");
  Click("Choose a room");
  AwaitText("#rooms", "<i>den</i>1 of 4 · lobby");
  shoot("rooms");

  Until("watching", [&] { return browser.Click("//li/button[.='Watch']"); });
  AwaitText("#character", "watching Bo");
  shoot("watching");
  Click("Menu");
  Click("Leave");
  Click("Choose a room");
  Click("New private room");
  AwaitPlay();
  Click("mage");
  Click("ready");
  AwaitText("#notice", "Wave 1");
  shoot("match");
  Click("Menu");
  shoot("menu");
  const std::string invitation = browser.Run("return document.getElementById('link').value");
  EXPECT_THAT(invitation, testing::StartsWith(link + "?invite="));
  Until("the overlay", [&] { return browser.Click("//input[@id='debugging']"); });
  Click("Back to the game");
  AwaitText("#graphs", "round trip");
  shoot("overlay");
  Client& guest = AddNative(
      {.name = "Cy", .invite = invitation.substr(invitation.find('=') + 1), .password = "sesame"});
  AwaitText("#scores", "Cy");

  Http{server->admin_port()}.Post(
      "/api/kick",
      {{"player", browser.Run("return statecraft.scene.playerId")}, {"reason", "time for bed"}});
  AwaitText("#problem", "time for bed");
  browser.Open(invitation);
  AwaitText("#destination", "invited");
  shoot("invited");
  Fill("password", "sesame");
  Click("Play");
  AwaitText("#scores", "Cy");
  EXPECT_FALSE(guest.ending());
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());

  Click("Menu");
  Click("Leave");
  server->Signal(SIGSTOP);
  Click("Play");
  shoot("joining");
  Click("Cancel");
  Await("document.body.dataset.screen === 'lobby'");
}

INSTANTIATE_TEST_SUITE_P(WebPlayer, WebPlayerOnEachScreen,
                         testing::Values("desktop", "phone", "sideways"),
                         [](const auto& it) { return it.param; });

TEST_F(WebPlayer, IsPlayedByTouchMouseAndGamepadWithSound) {
  TestGame game = BundledOn("dungeon", std::vector<std::string>(20, std::string(400, '.')));
  game.rows[10][10] = 'P';
  game.WriteTo(home);
  Serve({home.path()});
  browser.SetScreen(800, 360, true);
  browser.Open(link + "?name=Ada");
  AwaitPlay();
  browser.Run(R"(window.entered = new Set(); window.played = 0;
      statecraft.on('event', it => it.entity === statecraft.focus && entered.add(it.name));
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function () { ++played; start.call(this); })");
  const auto touch = [&](const char* type, const std::vector<std::pair<double, double>>& fingers) {
    json points = json::array();
    for (const auto& [x, y] : fingers)
      points.push_back({{"x", x}, {"y", y}, {"id", points.size()}});
    browser.DevTools("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", points}});
  };
  const std::pair<double, double> jump = browser.Run(
      "const it = document.querySelector('#pad button').getBoundingClientRect(); return [it.x + "
      "30, it.y + 30]");
  ExpectToWalk(
      [&] {
        touch("touchStart", {{100, 280}});
        touch("touchMove", {{140, 280}});
      },
      [&] {
        touch("touchStart", {{140, 280}, jump});
        Await("entered.has('jump')");
        browser.Screenshot("sideways-touch");
        touch("touchEnd", {});
      });
  Await(Format("{}.layers[0].state.name === 'idle'", kOwn));
  touch("touchStart", {{450, 120}});
  touch("touchEnd", {});
  Await("entered.has('travel')");
  browser.SetScreen(390, 760, true);
  browser.Screenshot("phone-touch");

  browser.SetScreen(1280, 720, false);
  for (const char* type : {"mousePressed", "mouseReleased"})
    browser.DevTools("Input.dispatchMouseEvent",
                     {{"type", type}, {"x", 700}, {"y", 300}, {"button", "right"}});
  Await("entered.has('cast') && played > 0");

  browser.Run(
      "window.pad = { axes: [0, 0, 0, 0], buttons: [] }; navigator.getGamepads = () => [null, "
      "pad]");
  ExpectToWalk([&] { browser.Run("pad.axes[0] = 1"); },
               [&] { browser.Run("pad.axes[0] = 0; pad.buttons[2] = { pressed: true }"); });
  Await("entered.has('attack')");
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());
}

TEST_F(WebPlayer, OverTlsDownloadsUnderAMegabyteAndKeepsItsSeatWithNoTimersOrFrames) {
  const std::string pem = home.path() / "both.pem";
  ASSERT_EQ(Process({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                     "/CN=game.test", "-keyout", pem, "-out", pem},
                    home)
                .Wait(),
            0);
  Serve({"--web-cert", pem});
  browser.Open(Replaced(link, "http", "https") + "?name=Ada");
  AwaitPlay();
  ExpectKeysToWork();
  const int bytes = browser.Run(
      "return performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)");
  RecordProperty("first_visit_bytes", bytes);
  EXPECT_THAT(bytes, AllOf(testing::Gt(300'000), testing::Lt(1'000'000)));

  // As in a hidden tab, at its worst.
  browser.Run(
      "requestAnimationFrame = () => 0; for (let id = setTimeout(() => {}); id > 0; --id) "
      "clearInterval(id)");
  const Http admin{server->admin_port()};
  const auto steps = [&]() -> uint32_t { return admin.Get("/api/status").json()["steps"]; };
  const uint32_t goal = steps() + 4 * kStepsPerSecond;
  Until("four seconds", [&] { return steps() > goal; });
  EXPECT_FALSE(browser.Holds("statecraft.roster[0].away || statecraft.reconnecting"));
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());
}

TEST_F(WebPlayer, FollowsAFleetWhenItsServerStops) {
  const RedisProcess redis;
  Serve({"--redis", redis.url()});
  browser.Open(link + "?name=Ada&room=den");
  AwaitPlay();
  const TempFolder other_home;
  const ServerProcess other({"--web", "--redis", redis.url()}, other_home);
  Until("the fleet",
        [&] { return Http{server->admin_port()}.Get("/api/fleet").body.contains(other.port()); });
  server->Signal(SIGINT);
  other.Await("'den'");
  AwaitPlay();
  ExpectKeysToWork();
}

TEST_F(WebPlayer, ShowsARecordingAndSeeksInIt) {
  Serve({"--record", home.path() / "recordings"});
  const Client& player = AddNative({.name = "Bo"});
  Until("some play",
        [&] { return player.joined() && player.replica().step() > 2 * kStepsPerSecond; });
  server->Signal(SIGINT);
  server->Wait();
  const auto file =
      std::ranges::find_if(fs::directory_iterator(home.path() / "recordings"),
                           [](const fs::directory_entry& it) { return it.is_regular_file(); });
  const Process replay(
      {"statecraft-server", "replay", file->path(), "--web", "--bind", "127.0.0.1", "--port", "0"},
      home);
  browser.Open(replay.Await("play in a browser: ") + "?watch");
  AwaitText("#character", "watching Bo");
  browser.Screenshot("desktop-replay");
  Await("statecraft.playhead.speed === 0");
  browser.Run(
      "const it = document.querySelector('[name=seek]'); it.value = 0.5; it.dispatchEvent(new "
      "Event('change'))");
  Await("statecraft.playhead.seconds < 1.5");
}

TEST_F(WebPlayer, ThePackageInstallsElsewhereAndDrivesTheManualsPhaserScene) {
  Serve({"platformer"});
  const fs::path project = home.path() / "project";
  home.Write("project/package.json", R"({"type": "module"})");
  home.Write("project/index.html",
             "<!doctype html><link rel=icon href=data:,><script type=module src=main.ts></script>");
  home.Write("project/main.ts", Replaced(ManualBlock("ts"), "localhost:7350", server->address()) +
                                    "Object.assign(window, { statecraft: client });");
  Process build({"bash", "-ec", R"(cd "$0"; modules=$1/node_modules
      npm pack --silent --ignore-scripts "$1/client/web/package"
      npm install --offline --no-audit ./statecraft-client-*.tgz
      ln -s "$modules/phaser" node_modules/phaser
      "$modules/.bin/tsc" --noEmit --strict --skipLibCheck --module preserve --target es2023 main.ts
      "$modules/.bin/vite" build)",
                 project, SourceFolder()},
                home);
  ASSERT_EQ(build.Wait(), 0) << build.out() << build.err();
  const Nginx site(Format("root {};", (project / "dist").string()));
  browser.Open("http://127.0.0.1:" + site.port() + "/");
  Await(Format("{} && document.querySelector('canvas')", kOwn));
  ExpectKeysToWork();
  browser.Screenshot("phaser");
  EXPECT_THAT(browser.TakeErrors(), IsEmpty());
}

}  // namespace
}  // namespace statecraft
