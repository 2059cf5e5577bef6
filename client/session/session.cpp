#include "client/session/session.h"

#include "client/native/known_servers.h"
#include "client/session/tracing.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

// Long enough to see what the last line leads to.
constexpr double kSecondsAfterScript = 2;

}  // namespace

Session::Session(const SessionOptions& options)
    : server_(HostPort::Parse(options.server)),
      profile_(StateFolder(options.state_folder), options.client.name),
      script_(options.script.empty() ? InputScript() : InputScript::Load(options.script)),
      udp_(server_, Hooks(options)) {
  if (options.seconds) {
    last_frame_ = ToSteps(*options.seconds);
  } else if (!options.script.empty()) {
    last_frame_ = script_.last_step() + ToSteps(kSecondsAfterScript);
  }
}

ClientOptions Session::Hooks(const SessionOptions& options) {
  ClientOptions hooks = options.client;
  hooks.player_key = profile_.key();
  hooks.wants_roster = options.with_assets;
  if (options.with_assets) hooks.asset_cache = CacheFolder(options.state_folder) / "assets";
  const std::filesystem::path folder = StateFolder(options.state_folder);
  hooks.check_key = [this, folder](const Key& key) { return CheckPinnedKey(folder, server_, key); };
  hooks.on_scene = [this](Client& client) {
    script_.Bind(client.catalog().buttons);
    if (client.scene() > 1) return;
    Print(stderr, "joined the room '{}' of {} at {}, as {}\n", client.room(), client.catalog().game,
          server_.ToString(), client.player_id());
    if (!client.invite().empty())
      Print(stderr, "friends can join with --invite {}\n", client.invite());
  };
  hooks.before_frame = [this](Client& client, uint32_t frame) {
    script_.Play(frame, client.controls());
  };
  if (options.trace) {
    hooks.on_snapshot = [](Client& client, Time /*arrived*/) {
      Print("{}", TraceOf(client.catalog(), client.replica()));
      static_cast<void>(std::fflush(stdout));
    };
  }
  return hooks;
}

bool Session::Poll(Duration wait) {
  udp_.Poll(wait);
  const bool over = last_frame_ && client().frames() > *last_frame_;
  return !over && !client().ending();
}

std::optional<std::string> Session::Failure() {
  const std::optional<Ending>& ending = client().ending();
  if (!ending || ending->reason == Ending::Reason::kLeft) return std::nullopt;
  return Format("{}: {}", server_.ToString(), ending->message);
}

void PrintChat(const ChatLine& line) {
  Print(stderr, "{} {}\n", line.name.empty() ? "*" : line.name + ":", line.text);
}

}  // namespace statecraft
