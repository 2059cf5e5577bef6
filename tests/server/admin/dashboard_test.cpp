// The dashboard in headless Chromium. If STATECRAFT_SCREENSHOTS names a folder, pictures go there.
#include <gmock/gmock.h>

#include "client/native/udp_client.h"
#include "shared/base/format.h"
#include "tests/browser/browser.h"
#include "tests/browser/nginx.h"
#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(Dashboard, FollowsAMonsterFromIdleToChaseToAttackShowsAScriptAsTextAndKicks) {
  const TempFolder home;
  TestGame game{.rows = {std::string(30, '.'), "..........-----...............",
                         "#.P.................s........#", std::string(30, '#')}};
  game.kinds = {{"player", "hp = 100\nstates.a.step = [{ do = 'move', speed = 6 }]"},
                {"slime", R"toml(
      hp = 30
      params = { speed = 1.5, angry = false }
      circles = { chase = 6, attack = 1.5 }
      any_state = [{ to = "dead", when = "hp <= 0" }]
      states.calm.transitions = [{ to = "chase", when = "within(chase)" }]
      [states.calm.idle]
      [states.chase]
      transitions = [{ to = "attack", when = "within(attack)" }, { to = "idle", when = "not has_target" }]
      [states.attack]
      tree = { repeat = { sequence = [{ do = "face" }, { wait = "9s" }] } }
      transitions = [{ to = "chase", when = "not within(attack)" }]
      [states.dead])toml"}};
  game.WriteTo(home);
  const ServerProcess server({home.path()}, home);
  const std::string name = "<script>document.title='x'</script>";
  const TempFolder other_home;
  Process rogue({"statecraft-client", server.address(), "--headless", "--name", name, "--room",
                 "<img src=x onerror=alert(1)>"},
                other_home);
  rogue.Await("joined the room");
  Browser browser(home, {"--disable-gpu"});
  browser.Open("http://127.0.0.1:" + server.admin_port());
  UdpClient udp(HostPort::Parse(server.address()),
                {.name = "Ada", .room = "<img src=x onerror=alert(1)>"});
  const auto until = [&](const std::string& what, const std::function<bool()>& done) {
    Eventually(what, [&] {
      udp.Poll();
      return done();
    });
  };
  const auto is_lit = [&](const std::string& state) {
    until(state, [&] { return browser.Text(".graph .active:not(.parent) text") == state; });
    browser.Screenshot(state);
  };
  // In short steps, so that it stops where it should however slowly the test runs.
  const auto walk_to = [&](double x) {
    until("the walk", [&] {
      const RemoteEntity* own = udp.client().joined() ? udp.client().replica().own() : nullptr;
      const double gap = own != nullptr ? x - own->FeetAt(udp.client().replica().step())[0] : 9;
      udp.client().controls().SetStick(
          {std::abs(gap) < 0.3
               ? 0
               : static_cast<float>(std::copysign(std::clamp(std::abs(gap) / 3, 0.2, 1.0), gap)),
           0});
      return std::abs(gap) < 0.3;
    });
  };

  until("the slime", [&] { return browser.Click("//option[.='slime 1']"); });
  is_lit("idle");
  walk_to(16.5);
  is_lit("chase");
  walk_to(20);
  is_lit("attack");
  EXPECT_THAT(browser.Text("#transitions td"),
              AllOf(HasSubstr("calm -> chase when within(chase); within(chase) = true"),
                    HasSubstr("chase -> attack")));
  until("the tree", [&] { return browser.Text(".tree .running > span").contains("wait"); });
  EXPECT_THAT(browser.Text("#parameters td"), HasSubstr("speed\n1.5"));

  EXPECT_THAT(browser.Text("#players td"), HasSubstr(name));
  EXPECT_THAT(browser.Text("#rooms td"), HasSubstr("<img src=x"));
  EXPECT_EQ(browser.Run("return document.querySelectorAll('body script, img').length"), 0);
  until("the kick",
        [&] { return browser.Click("//tr[contains(., '<script>')]//button[.='Kick']"); });
  EXPECT_EQ(rogue.Wait(), 1);
  EXPECT_THAT(rogue.err(), HasSubstr("kicked by the host"));
  until("the list", [&] { return !browser.Text("#players td").contains("script"); });
  EXPECT_FALSE(udp.client().ending());
}

TEST(Dashboard, WorksBehindNginxAsItComes) {
  const TempFolder home;
  const ServerProcess server({}, home);
  const Nginx proxy(
      Format("location /game/ {{ proxy_pass http://127.0.0.1:{}/; }}", server.admin_port()));
  const Process client(server.HeadlessClient(), home);
  Browser browser(home, {"--disable-gpu"});
  // To a name that is not loopback's, a browser does not say which site a request is from.
  browser.Open("http://admin.test:" + proxy.port() + "/game/");
  Eventually("the room", [&] { return browser.Text("body").contains("room-1"); });
  browser.Run("import('./api.js').then(api => api.post('announce', {text: 'by proxy'}, ''))");
  client.Await("* by proxy");
  EXPECT_EQ(
      (Http{proxy.port(), {{"Origin", "http://evil.example"}}}.Post("/game/api/drain").status),
      403);
}

}  // namespace
}  // namespace statecraft
