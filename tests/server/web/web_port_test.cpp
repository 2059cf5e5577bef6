#include "server/web/web_port.h"

#include <gmock/gmock.h>

#include <csignal>
#include <list>

#include "client/native/udp_client.h"
#include "server/web/client_address.h"
#include "shared/base/format.h"
#include "shared/platform/host_names.h"
#include "tests/browser/web_socket.h"
#include "tests/support/eventually.h"
#include "tests/support/redis_process.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

TEST(ClientAddress, IsForwardedOnlyByTrustedProxiesAndIsNeverLoopbackByAccident) {
  const std::vector proxies = {AddressRange::Parse("127.0.0.1"), AddressRange::Parse("10.0.0.0/8")};
  const auto from = [&](const char* peer, HttpHeaders headers, bool trusting) {
    return ToString(ClientAddress({.headers = std::move(headers), .peer = ParseIp(peer).value()},
                                  std::span(proxies).first(trusting ? 2 : 0)));
  };
  const auto forwarded = [&](const char* header) {
    return from("127.0.0.1", {{"x-forwarded-for", header}}, true);
  };
  EXPECT_EQ(forwarded("203.0.113.5"), "203.0.113.5");
  EXPECT_EQ(forwarded("127.0.0.1, 203.0.113.5 ,10.1.1.1"), "203.0.113.5");
  EXPECT_EQ(forwarded("203.0.113.5:4711"), "203.0.113.5");
  EXPECT_EQ(forwarded("[2001:db8::1]:4711"), "2001:db8::1");
  EXPECT_EQ(forwarded("2001:db8::1"), "2001:db8::1");
  EXPECT_EQ(forwarded("10.2.2.2, 10.1.1.1"), "10.2.2.2");
  for (const char* junk : {"unknown", "203.0.113.5,", ":80", ",,"})
    EXPECT_EQ(forwarded(junk), "0.0.0.0") << junk;
  EXPECT_EQ(from("198.51.100.1", {{"x-forwarded-for", "127.0.0.1"}}, true), "198.51.100.1");
  EXPECT_EQ(from("127.0.0.1", {{"x-forwarded-for", "203.0.113.5"}}, false), "0.0.0.0");
  EXPECT_EQ(from("127.0.0.1", {{"origin", "https://game.example"}}, false), "0.0.0.0");
  EXPECT_EQ(from("127.0.0.1", {{"origin", "null"}}, false), "0.0.0.0");
  EXPECT_EQ(from("127.0.0.1", {{"origin", "http://localhost:5173"}}, false), "127.0.0.1");
  EXPECT_EQ(from("::1", {}, false), "::1");
}

TEST(WebPort, ServesItsFolderAndNothingElseToWhoeverWaitsTheirTurn) {
  const TempFolder folder;
  folder.Write("secret", "no");
  folder.Write("site/index.html", std::string(5000, 'a'));
  folder.Write("site/assets/core-1.wasm", "wasm");
  const WebPort web({.address = "127.0.0.1",
                     .title = "<b>",
                     .folder = folder.path() / "site",
                     .most_waiting = 16},
                    {.password = "x"});
  const std::string port = std::to_string(web.port());
  std::list<TcpSocket> idlers;
  for (int i = 0; i < 100; ++i) idlers.emplace_back(port).Write("GET / HTTP/1.1\r\nHo");
  const auto ask = [&](const std::string& line, const std::string& headers = "") {
    TcpSocket socket(port);
    socket.Write(line + " HTTP/1.1\r\nHost: a\r\n" + headers + "\r\n");
    std::string reply;
    Eventually("the reply", [&] {
      reply += socket.Read();
      return socket.closed();
    });
    return reply;
  };
  const std::string page = ask("GET /?name=Ada");
  EXPECT_THAT(page, AllOf(HasSubstr(std::string(5000, 'a')), HasSubstr("text/html"),
                          HasSubstr("Content-Security-Policy")));
  EXPECT_THAT(ask("GET /", "Accept-Encoding: br, GZIP;q=0.5\r\n"),
              AllOf(HasSubstr("\r\n\r\n\x1F\x8B"), testing::SizeIs(testing::Lt(1000))));
  EXPECT_THAT(ask("GET /", "Accept-Encoding: gzip;q=0\r\n"), HasSubstr("aaaa"));
  const std::string tag = page.substr(page.find("W/\""), 20);
  EXPECT_THAT(ask("GET /", "If-None-Match: " + tag + "\r\n"),
              AllOf(HasSubstr(" 304 "), testing::EndsWith("\r\n\r\n")));
  EXPECT_THAT(ask("GET /assets/core-1.wasm"),
              AllOf(HasSubstr("application/wasm"), HasSubstr("immutable")));
  EXPECT_EQ(Http{port}.Get("/about.json").json(),
            (nlohmann::json{{"title", "<b>"}, {"password", true}}));
  for (const char* path :
       {"/../secret", "/%2e%2e/secret", "/assets", "/api/status", "/metrics", "/healthz"})
    EXPECT_THAT(ask(Format("GET {}", path)), HasSubstr(" 404 ")) << path;
  EXPECT_THAT(ask("POST /api/drain"), HasSubstr(" 405 "));
  EXPECT_THAT(ask("GET /", "Upgrade: websocket\r\n"), HasSubstr(" 400 "));
  EXPECT_THAT(ask("GET /", "Cookie: " + std::string(WebPort::kLargestHead, 'c') + "\r\n"),
              Not(HasSubstr(" 200 ")));
  Eventually("the first idler's end",
             [&] { return idlers.front().Read().empty() && idlers.front().closed(); });
}

TEST(WebServer, BrowsersShareRoomsWithNativeClientsOnEveryThreadAndAreToldOfADrain) {
  const TempFolder home;
  ServerProcess server({"--web", "--threads", "3", "--drain-seconds", "1"}, home);
  EXPECT_EQ(server.Await("play in a browser: "), "http://" + server.address() + "/");
  UdpClient native(HostPort::Parse(server.address()), {.name = "native", .room = "0"});
  std::list<WebSocketClient> browsers;
  const auto until = [&](const std::string& what, const std::function<bool()>& done) {
    Eventually(what, [&] {
      native.Poll();
      for (WebSocketClient& it : browsers) it.Poll();
      return done();
    });
  };
  for (int i = 0; i < 9; ++i)
    browsers.emplace_back(server.port(), ClientOptions{.room = std::to_string(i % 4),
                                                       .spectate = i == 8,
                                                       .wants_roster = true,
                                                       .asset_cache = "any"});
  until("every seat", [&] {
    return std::ranges::all_of(
        browsers, [](WebSocketClient& it) { return it->joined() && it->replica().step() > 30; });
  });
  until("the roster", [&] { return browsers.front()->bulletin().roster().size() == 4; });
  browsers.front()->Say("안녕");
  until("the chat",
        [&] { return native.client().bulletin().TakeChat().value_or(ChatLine()).text == "안녕"; });
  EXPECT_THAT(Http{server.admin_port()}.Get("/metrics").body, HasSubstr("statecraft_websockets 9"));
  server.Signal(SIGTERM);
  until("the goodbyes", [&] {
    return std::ranges::all_of(browsers,
                               [](WebSocketClient& it) { return it->ending().has_value(); });
  });
  for (WebSocketClient& it : browsers)
    EXPECT_EQ(it->ending()->reason, Ending::Reason::kServerStopped);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(WebServer, BansAndLimitsGoByTheForwardedAddressOnlyWhenTold) {
  const TempFolder home;
  const auto from = [](const std::string& address) {
    return "X-Forwarded-For: 127.0.0.1\r\nX-Forwarded-For: " + address + "\r\n";
  };
  const ServerProcess told({"--web", "--max-per-address", "1", "--trust-proxy", "127.0.0.1"}, home);
  WebSocketClient first(told.port(), {}, from("203.0.113.1"));
  EXPECT_EQ(first.Settle(), "");
  EXPECT_THAT(WebSocketClient(told.port(), {}, from("203.0.113.1")).Settle(),
              HasSubstr("limit of 1 connections"));
  EXPECT_EQ(WebSocketClient(told.port(), {}, from("203.0.113.2")).Settle(), "");
  Http{told.admin_port()}.Post("/api/ban", {{"address", "203.0.113.3"}, {"reason", "rude"}});
  EXPECT_THAT(WebSocketClient(told.port(), {}, from("203.0.113.3")).Settle(), HasSubstr("banned"));
  std::list<WebSocketClient> idlers;
  for (int i = 0; i < 7; ++i)
    EXPECT_EQ(idlers.emplace_back(told.port(), ClientOptions(), from("203.0.113.4")).status(),
              i < 6 ? 101 : 429);

  const TempFolder other_home;
  const ServerProcess untold({"--web", "--max-per-address", "1"}, other_home);
  WebSocketClient only(untold.port(), {}, from("203.0.113.1"));
  EXPECT_EQ(only.Settle(), "");
  EXPECT_THAT(WebSocketClient(untold.port(), {}, from("203.0.113.2")).Settle(),
              HasSubstr("limit of 1 connections"));
  untold.Await("without --trust-proxy");
}

TEST(WebServer, AFleetSendsABrowserToTheLinkOfItsRoomsServer) {
  const RedisProcess redis;
  const std::array<TempFolder, 2> homes;
  const ServerProcess first({"--web", "--redis", redis.url()}, homes[0]);
  const ServerProcess second(
      {"--web", "--redis", redis.url(), "--web-url", "https://game.example/two/"}, homes[1]);
  Eventually("the fleet", [&] {
    return Http{first.admin_port()}.Get("/api/fleet").body.contains(second.port());
  });
  // Some room is placed on the other server.
  std::list<WebSocketClient> browsers;
  Eventually("a redirection", [&] {
    if (browsers.empty() || browsers.back()->joined())
      browsers.emplace_back(first.port(), ClientOptions{.room = std::to_string(browsers.size())});
    for (WebSocketClient& it : browsers) it.Poll();
    return !browsers.back().sent_to().empty();
  });
  EXPECT_EQ(browsers.back().sent_to(), "https://game.example/two/");
}

TEST(WebServer, TakesBotsOverWebSocket) {
  const TempFolder home;
  const ServerProcess server({"--web", "--threads", "2"}, home);
  Process(
      {"statecraft-load", "ws://" + server.address() + "/", "--players", "20", "--seconds", "2"},
      home)
      .Wait();
  EXPECT_THAT(Http{server.admin_port()}.Get("/metrics").body,
              HasSubstr("statecraft_joins_total 20"));
  Process secure({"statecraft-load", "wss://" + server.address(), "--players", "1"}, home);
  EXPECT_EQ(secure.Wait(), 1);
  EXPECT_THAT(secure.err(), HasSubstr("no TLS"));
}

TEST(WebServer, NamesWhatIsWrongWithItsOptions) {
  const TempFolder home;
  const auto complaint = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"statecraft-server", "--bind", "127.0.0.1", "--port", "0"});
    Process server(options, home);
    EXPECT_NE(server.Wait(), 0);
    return server.err();
  };
  EXPECT_THAT(complaint({"--web", "--web-cert", home.Write("cert.pem", "nonsense")}),
              HasSubstr("must be a pair, in PEM"));
  EXPECT_THAT(complaint({"--web", "--web-cert", "missing.pem"}), HasSubstr("missing.pem"));
  EXPECT_THAT(complaint({"--web", "--web-url", "game.example"}), HasSubstr("https://"));
  EXPECT_THAT(complaint({"--trust-proxy", "10.0.0.1"}), HasSubstr("--web"));
}

}  // namespace
}  // namespace statecraft
