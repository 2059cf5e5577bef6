#include "server/host/requests.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "server/host/hosted_room.h"
#include "server/stream/server_messages.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr Rate kChat{1, 5};
constexpr Rate kCommands{4, 10};

enum class Haste : uint8_t { kNone, kTooFast, kFlooding };

// What comes too fast is paid for too, so that a client which goes on regardless runs up a debt.
Haste Pay(TokenBucket& bucket, Rate rate, Time now) {
  const bool allowed = bucket.Has(rate, now);
  bucket.Spend(rate, now);
  rate.burst *= 6;
  return allowed ? Haste::kNone : bucket.Has(rate, now) ? Haste::kTooFast : Haste::kFlooding;
}

std::optional<Refusal> Chat(std::string_view text, Peer& peer, Counters& counters, Time now) {
  const Haste haste = Pay(peer.chat, kChat, now);
  if (haste == Haste::kFlooding) return Refusal{Denial::kChat, "kicked for flooding the chat"};
  const char* fault = haste == Haste::kTooFast     ? "not sent: you are chatting too fast"
                      : text.size() > kLongestChat ? "not sent: a line is at most 400 bytes"
                      : !IsPlainText(text)
                          ? "not sent: a line must be UTF-8 with no control characters"
                          : nullptr;
  if (fault != nullptr) {
    counters.Count(Denial::kChat);
    Notify(peer, fault, counters);
  } else if (!text.empty()) {
    peer.room->Say(peer.name.empty() ? "?" : peer.name, text);
  }
  return std::nullopt;
}

std::optional<Refusal> Order(const wire::Command& command, Peer& peer, Counters& counters,
                             Time now) {
  const Haste haste = Pay(peer.commands, kCommands, now);
  if (haste == Haste::kFlooding)
    return Refusal{Denial::kCommand, "kicked for sending too many commands"};
  if (haste == Haste::kTooFast || std::ssize(peer.early_commands) == kCommands.burst) {
    Rule(peer, command.name(), "you are sending commands too fast", counters);
  } else if (command.name().size() > kLongestName || command.argument().size() > kLongestName) {
    Rule(peer, command.name(), "a command and its argument are each at most 64 bytes", counters);
  } else {
    peer.room->TakeCommand(peer, {command.name(), command.argument()});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> Download(const wire::Download& request, Peer& peer, AddressBook& addresses,
                                Time now) {
  if (!request.assets().empty() && peer.epoch == 0 &&
      !addresses.MayDownload(peer.connection.route().remote, now))
    return Refusal{Denial::kDownloads, "too many downloads from this address; wait a little"};
  const std::vector<SharedMessage>& assets = peer.package->assets;
  peer.downloaded.resize(assets.size());
  for (const uint32_t index : request.assets()) {
    if (index >= assets.size() || peer.downloaded[index]) return Unexpected();
    peer.downloaded[index] = true;
    peer.connection.SendReliably(assets[index]);
  }
  return std::nullopt;
}

std::optional<Refusal> Answer(const wire::ClientMessage& message, Peer& peer,
                              AddressBook& addresses, Counters& counters, Time now) {
  if (message.has_download()) return Download(message.download(), peer, addresses, now);
  if (message.has_chat()) return Chat(Trim(message.chat()), peer, counters, now);
  if (message.has_command()) return Order(message.command(), peer, counters, now);
  if (!message.has_watch()) return Unexpected();
  if (peer.seat.spectator) peer.room->Watch(peer, message.watch() < 0);
  return std::nullopt;
}

}  // namespace statecraft
