#include "server/host/requests.h"

#include <algorithm>

#include "proto/connection.pb.h"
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

Verdict Chat(std::string_view text, Member& member, HostedRoom& room, Counters& counters,
             Time now) {
  const Haste haste = Pay(member.chat, kChat, now);
  if (haste == Haste::kFlooding) return Deny(Denial::kChat, "kicked for flooding the chat");
  const char* fault = haste == Haste::kTooFast     ? "not sent: you are chatting too fast"
                      : text.size() > kLongestChat ? "not sent: a line is at most 400 bytes"
                      : !IsPlainText(text)
                          ? "not sent: a line must be UTF-8 with no control characters"
                          : nullptr;
  if (fault != nullptr) {
    counters.Count(Denial::kChat);
    member.session.stream.Notify(fault);
  } else if (!text.empty()) {
    room.Say(member.name.empty() ? "?" : member.name, text);
  }
  return {};
}

Verdict TakeCommand(const wire::Command& command, Member& member, HostedRoom& room, Time now) {
  const Haste haste = Pay(member.commands, kCommands, now);
  if (haste == Haste::kFlooding)
    return Deny(Denial::kCommand, "kicked for sending too many commands");
  if (haste == Haste::kTooFast || std::ssize(member.session.early_commands) == kCommands.burst) {
    member.session.stream.AnswerCommand(command.name(), "you are sending commands too fast");
  } else if (command.name().size() > kLongestName || command.argument().size() > kLongestChat) {
    member.session.stream.AnswerCommand(command.name(),
                                        "a command is at most 64 bytes, and its argument 400");
  } else {
    room.TakeCommand(member, {command.name(), command.argument()});
  }
  return {};
}

}  // namespace

Verdict AnswerRequest(const wire::ClientMessage& message, Member& member, HostedRoom& room,
                      AddressBook& addresses, Counters& counters, Time now) {
  if (message.has_download())
    return member.session.stream.Download(message.download(), addresses, now);
  if (message.has_chat()) return Chat(Trim(message.chat()), member, room, counters, now);
  if (message.has_command()) return TakeCommand(message.command(), member, room, now);
  if (!message.has_watch()) return std::unexpected(OutOfTurn());
  constexpr int kMostMoves = 8;
  member.watch_moves = static_cast<int8_t>(
      std::clamp(member.watch_moves + (message.watch() < 0 ? -1 : 1), -kMostMoves, kMostMoves));
  return {};
}

}  // namespace statecraft
