#include "server/web/web_port.h"

#include <nlohmann/json.hpp>

#include <condition_variable>
#include <utility>

#include "server/log/log.h"
#include "server/web/client_address.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/host_names.h"

namespace statecraft {

namespace {

HttpSettings HttpSettingsOf(const WebSettings& settings) {
  return {.address = settings.address,
          .port = settings.port,
          // Those that have been cut off take a moment to go.
          .most_connections = settings.most_streams + 2 * settings.most_waiting,
          .most_waiting = settings.most_waiting,
          .patience = WebPort::kPatience,
          .largest_head = WebPort::kLargestHead,
          .headers = {{"Content-Security-Policy",
                       "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src "
                       "'self' ws: wss:; img-src 'self' data:"},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "no-referrer"}},
          .certificate = settings.certificate,
          .private_key = settings.private_key};
}

}  // namespace

WebPort::WebPort(const WebSettings& settings, const AdmissionSettings& admission)
    : proxies_(settings.proxies),
      site_(settings.folder),
      about_(nlohmann::json{{"title", Printable(settings.title)},
                            {"password", !admission.password.empty()}}
                 .dump()),
      // More than it may have connections, as a browser cannot read why it was refused here.
      addresses_(2 * admission.most_per_address + 4, admission.trusted),
      streams_(settings.workers, settings.most_streams),
      http_(HttpSettingsOf(settings),
            [this](const HttpRequest& request) { return Answer(request); }),
      sweeper_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        while (!stop.stop_requested()) {
          std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(1),
                                                 [] { return false; });
          streams_.CloseIdle(Clock::now());
        }
      }) {}

WebPort::~WebPort() { streams_.CloseAll(); }

HttpReply WebPort::Answer(const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD")
    return HttpReply::Error(405, "only GET is served");
  if (request.path == "/about.json")
    return {.body = about_, .headers = {{"Cache-Control", "no-cache"}}};
  return request.method == "GET" && Lists(request.Header("upgrade"), "websocket")
             ? Upgrade(request)
             : site_.Answer(request);
}

// Any site's page may connect, as no cookie stands for a player.
HttpReply WebPort::Upgrade(const HttpRequest& request) {
  const std::string key = request.Header("sec-websocket-key");
  if (request.Header("sec-websocket-version") != "13" || key.empty() ||
      !Lists(request.Header("connection"), "upgrade")) {
    HttpReply refusal = HttpReply::Error(400, "this is not a handshake of WebSocket version 13");
    refusal.headers["Sec-WebSocket-Version"] = "13";
    return refusal;
  }
  const Ip address = ClientAddress(request, proxies_);
  if (proxies_.empty() && request.headers.contains("x-forwarded-for") &&
      !std::exchange(told_of_proxy_, true))
    Log(LogLevel::kWarning,
        "{address} looks like a proxy; without --trust-proxy, its players share one address's "
        "limits and bans",
        {{"address", ToString(request.peer)}});
  if (streams_.full())
    return HttpReply::Error(503, "the server has its limit of WebSocket connections");
  const auto lease = addresses_.Connect(address, Clock::now());
  if (!lease) return HttpReply::Error(429, "too many connections from this address");
  return {.status = 101,
          .headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Accept", WebSocketAccept(key)}},
          .upgrade = [this, address, lease](UpgradedSocket socket) {
            streams_.Add(std::move(socket), address, *lease, Clock::now());
          }};
}

}  // namespace statecraft
