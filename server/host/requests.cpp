#include "server/host/requests.h"

#include "proto/connection.pb.h"
#include "server/host/hosted_room.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using std::chrono::seconds;

Verdict Download(const wire::Download& request, Peer& peer, const Commons& commons) {
  peer.downloaded.resize(commons.assets.size());
  for (const uint32_t index : request.assets()) {
    if (index >= commons.assets.size() || peer.downloaded[index]) return Verdict::kMalformed;
    peer.downloaded[index] = true;
    peer.connection.SendReliably(commons.assets[index]);
  }
  return Verdict::kFine;
}

Verdict Chat(std::string_view text, Peer& peer, Time now) {
  constexpr seconds kBurst{5};
  constexpr seconds kKickAt{30};
  peer.chat_paid_at = std::max(peer.chat_paid_at, now) + seconds(1);
  if (peer.chat_paid_at > now + kKickAt) return Verdict::kFlooding;
  const char* refusal = peer.chat_paid_at > now + kBurst ? "not sent: you are chatting too fast"
                        : text.size() > kLongestChat     ? "not sent: a line is at most 400 bytes"
                        : !IsPlainText(text)
                            ? "not sent: a line must be UTF-8 with no control characters"
                            : nullptr;
  if (refusal != nullptr) {
    wire::ServerMessage notice;
    notice.mutable_chat()->set_text(refusal);
    // A client that takes none of its notices gets no more.
    if (peer.connection.reliable().backlog() < ReliableChannel::kWindow)
      peer.connection.SendReliably(notice);
  } else if (!text.empty()) {
    peer.room->Say(peer, text);
  }
  return Verdict::kFine;
}

}  // namespace

Verdict Answer(const wire::ClientMessage& message, Peer& peer, const Commons& commons, Time now) {
  if (message.has_download()) return Download(message.download(), peer, commons);
  if (message.has_chat()) return Chat(Trim(message.chat()), peer, now);
  if (!message.has_watch()) return Verdict::kMalformed;
  if (peer.seat.spectator) peer.room->Watch(peer, message.watch() < 0);
  return Verdict::kFine;
}

}  // namespace statecraft
