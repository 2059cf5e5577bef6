#include "client/core/bulletin.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

constexpr size_t kMostWaiting = 256;
constexpr size_t kMostListed = 8192;

std::string NameOf(const std::string& text) { return Printable(text.substr(0, kLongestName)); }
std::string LineOf(const std::string& text) { return Printable(text.substr(0, kLongestChat)); }

template <typename Item>
void Push(std::list<Item>& queue, Item item) {
  if (queue.size() == kMostWaiting) queue.pop_front();
  queue.push_back(std::move(item));
}

template <typename Item>
std::optional<Item> Pop(std::list<Item>& queue) {
  if (queue.empty()) return std::nullopt;
  Item item = std::move(queue.front());
  queue.pop_front();
  return item;
}

}  // namespace

bool Bulletin::Take(const wire::ServerMessage& message) {
  if (message.has_chat()) {
    Add(ChatLine{NameOf(message.chat().name()), LineOf(message.chat().text()),
                 message.chat().announcement()});
  } else if (message.has_answer()) {
    Add(CommandAnswer{NameOf(message.answer().command()), LineOf(message.answer().refusal())});
  } else if (message.has_roster()) {
    roster_.clear();
    for (const wire::Roster::Member& it : message.roster().members()) {
      if (roster_.size() < kMostListed)
        roster_.push_back({NameOf(it.name()), it.entity(), it.spectator(), it.away()});
    }
  } else if (message.has_rooms()) {
    rooms_.emplace();
    for (const wire::RoomList::Room& it : message.rooms().rooms()) {
      if (rooms_->size() < kMostListed)
        rooms_->push_back(
            {NameOf(it.name()), it.players(), it.seats(), it.locked(), NameOf(it.state())});
    }
  } else if (message.has_saved()) {
    for (const auto& [name, value] : message.saved().values()) {
      if (saved_.size() < kMostListed) saved_[LineOf(name)] = value;
    }
  } else {
    return false;
  }
  return true;
}

void Bulletin::Add(ChatLine line) { Push(chat_, std::move(line)); }
void Bulletin::Add(CommandAnswer answer) { Push(answers_, std::move(answer)); }
std::optional<ChatLine> Bulletin::TakeChat() { return Pop(chat_); }
std::optional<CommandAnswer> Bulletin::TakeAnswer() { return Pop(answers_); }

}  // namespace statecraft
