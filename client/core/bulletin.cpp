#include "client/core/bulletin.h"

namespace statecraft {
namespace {

constexpr size_t kMostWaiting = 256;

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

void Bulletin::Add(ChatLine line) { Push(chat_, std::move(line)); }
void Bulletin::Add(CommandAnswer answer) { Push(answers_, std::move(answer)); }
std::optional<ChatLine> Bulletin::TakeChat() { return Pop(chat_); }
std::optional<CommandAnswer> Bulletin::TakeAnswer() { return Pop(answers_); }

}  // namespace statecraft
