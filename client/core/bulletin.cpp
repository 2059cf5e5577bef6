#include "client/core/bulletin.h"

namespace statecraft {
namespace {

constexpr size_t kMostWaiting = 256;
constexpr size_t kMostContentBytes = 32 << 20;

size_t WeightOf(const NamedValues::value_type& entry) {
  constexpr size_t kOverhead = 128;
  return kOverhead + entry.first.size() + entry.second.bytes();
}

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
void Bulletin::Add(ScriptMessage message) { Push(messages_, std::move(message)); }
std::optional<ScriptMessage> Bulletin::TakeMessage() { return Pop(messages_); }

void Bulletin::SetContent(uint32_t entity, const std::string& name, Value value) {
  if (content_bytes_ > kMostContentBytes) return;
  const auto [entry, is_new] = contents_[entity].try_emplace(name);
  if (!is_new) content_bytes_ -= WeightOf(*entry);
  entry->second = std::move(value);
  content_bytes_ += WeightOf(*entry);
}

void Bulletin::ForgetContents(uint32_t entity) {
  for (const auto& entry : ContentsOf(entity)) content_bytes_ -= WeightOf(entry);
  contents_.erase(entity);
}

const NamedValues& Bulletin::ContentsOf(uint32_t entity) const {
  static const NamedValues none;
  const auto found = contents_.find(entity);
  return found != contents_.end() ? found->second : none;
}

}  // namespace statecraft
