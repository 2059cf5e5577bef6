#include "server/stream/content_view.h"

#include "proto/connection.pb.h"
#include "shared/protocol/values.h"

namespace statecraft {

void ContentView::Compare(const Entity& entity, bool is_own, wire::Contents& news, size_t& bytes) {
  // Past this, the rest wait for the next time.
  constexpr size_t kEnoughBytes = 16 << 10;
  const std::vector<uint16_t>& shared = entity.kind->shared_contents;
  Told* told = nullptr;
  for (size_t i = 0; i < shared.size(); ++i) {
    const Parameter& parameter = entity.behaviour->parameters[shared[i]];
    if (!is_own && !entity.kind->is_room && parameter.sharing != Parameter::Sharing::kEveryone)
      continue;
    if (told == nullptr) {
      told = &told_[entity.id];
      told->numbers.resize(shared.size(), -1);
      told->seen_step = entity.step();
    }
    if (told->numbers[i] == entity.values[parameter.slot] || bytes > kEnoughBytes) continue;
    told->numbers[i] = entity.values[parameter.slot];
    const Value value = entity.Read(parameter);
    bytes += parameter.name.size() + value.bytes();
    wire::Contents::Change& change = *news.add_changes();
    change.set_entity(entity.id);
    change.set_name(parameter.name);
    Encode(value, *change.mutable_value());
  }
}

SharedMessage ContentView::Update(const Room& room, const Entity* own, const Viewpoint* view) {
  wire::Contents news;
  size_t bytes = 0;
  if (own != nullptr) Compare(*own, true, news, bytes);
  if (view != nullptr) {
    for (const uint32_t slot : view->in_view) {
      if (const Entity& it = room.entities()[slot]; it.present && &it != own)
        Compare(it, false, news, bytes);
    }
  }
  // The client goes on drawing an entity for a moment after it has gone.
  if (view != nullptr || told_.size() > 1) {
    std::erase_if(told_, [&](const auto& it) {
      const bool gone = it.second.seen_step + kHistorySteps < room.step();
      if (gone) news.add_gone(it.first);
      return gone;
    });
  }
  if (news.changes().empty() && news.gone().empty()) return nullptr;
  wire::ServerMessage message;
  *message.mutable_contents() = std::move(news);
  return Share(message);
}

}  // namespace statecraft
