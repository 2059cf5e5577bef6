#include "server/host/notices.h"

#include "proto/connection.pb.h"

namespace statecraft {

SharedMessage ChatMessage(std::string_view name, std::string_view text, bool announcement) {
  wire::ServerMessage message;
  message.mutable_chat()->set_name(std::string(name));
  message.mutable_chat()->set_text(std::string(text));
  message.mutable_chat()->set_announcement(announcement);
  return Share(message);
}

void Offer(Peer& peer, const SharedMessage& message, Counters& counters) {
  if (peer.connection.reliable().backlog() >= Peer::kLongestBacklog)
    return counters.Count(Denial::kBacklog);
  peer.connection.SendReliably(message);
}

}  // namespace statecraft
