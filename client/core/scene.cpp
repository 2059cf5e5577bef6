#include "client/core/scene.h"

#include <algorithm>
#include <utility>

namespace statecraft {
namespace {

bool OnOwnClock(const Client& client, const RemoteEntity& entity) {
  return entity.own || entity.id == client.carrier();
}

EntityPose PoseAt(const RemoteEntity& entity, double step) {
  return {&entity, step, BodyAt(entity, step), LayerAt(entity, 0, step),
          entity.HpAt(static_cast<uint32_t>(step))};
}

}  // namespace

void SampleScene(const Client& client, std::vector<EntityPose>& poses) {
  poses.clear();
  if (!client.joined()) return;
  for (const auto& [slot, entity] : client.replica().entities()) {
    const double step =
        OnOwnClock(client, entity) ? client.clocks().own() : client.clocks().others();
    if (entity.PresentAt(step) && !entity.kind->is_room) poses.push_back(PoseAt(entity, step));
  }
}

std::optional<EntityPose> SampleRoom(const Client& client) {
  const RemoteEntity* room = client.joined() ? client.replica().room() : nullptr;
  if (room == nullptr) return std::nullopt;
  return PoseAt(*room, std::max<double>(client.clocks().others(), room->appeared_step));
}

void EventQueue::DropStale(const Client& client) {
  if (std::exchange(scene_, client.scene()) == client.scene()) return;
  own_.clear();
  others_.clear();
}

void EventQueue::Collect(const Client& client) {
  DropStale(client);
  for (const Happening& it : client.replica().happenings()) {
    const Catalog::Kind& kind = *it.entity->kind;
    std::deque<SceneEvent>& queue = OnOwnClock(client, *it.entity) ? own_ : others_;
    if (queue.size() == kMostKept) queue.pop_front();
    queue.push_back({it.type, it.step, it.entity->id, &kind, it.layer, &it.name()});
  }
}

std::optional<SceneEvent> EventQueue::Next(const Client& client) {
  if (!client.joined()) return std::nullopt;
  DropStale(client);
  for (const auto& [queue, clock] :
       {std::pair(&own_, client.clocks().own()), std::pair(&others_, client.clocks().others())}) {
    if (queue->empty() || queue->front().step > clock) continue;
    const SceneEvent event = queue->front();
    queue->pop_front();
    return event;
  }
  return std::nullopt;
}

}  // namespace statecraft
