#include "server/stream/server_messages.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"

namespace statecraft {

void SendManifest(Peer& peer, std::shared_ptr<const MapPackage> package, Time now) {
  constexpr std::chrono::minutes kLongestLoad{10};
  if (peer.package) ++peer.epoch;
  peer.package = std::move(package);
  peer.loaded = false;
  peer.downloaded.clear();
  peer.viewpoint = {};
  peer.stage = Peer::Stage::kLoading;
  peer.deadline = now + kLongestLoad;
  peer.connection.SendReliably(peer.package->manifest);
}

SharedMessage ChatMessage(std::string_view name, std::string_view text, bool announcement) {
  wire::ServerMessage message;
  message.mutable_chat()->set_name(std::string(name));
  message.mutable_chat()->set_text(std::string(text));
  message.mutable_chat()->set_announcement(announcement);
  return Share(message);
}

SharedMessage SavedMessage(const NamedValues& values) {
  wire::ServerMessage message;
  message.mutable_saved()->mutable_values()->insert(values.begin(), values.end());
  return Share(message);
}

void Rule(Peer& peer, std::string_view command, std::string_view refusal, Counters& counters) {
  if (!refusal.empty()) counters.Count(Denial::kCommand);
  wire::ServerMessage message;
  message.mutable_answer()->set_command(Printable(command.substr(0, kLongestName)));
  message.mutable_answer()->set_refusal(Printable(refusal));
  Offer(peer, Share(message), counters);
}

void Offer(Peer& peer, const SharedMessage& message, Counters& counters) {
  if (peer.connection.reliable().backlog() >= Peer::kLongestBacklog)
    return counters.Count(Denial::kBacklog);
  peer.connection.SendReliably(message);
}

}  // namespace statecraft
