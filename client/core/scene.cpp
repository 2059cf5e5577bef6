#include "client/core/scene.h"

#include <algorithm>
#include <utility>

#include "client/core/client_state.h"

namespace statecraft {
namespace {

bool OnOwnClock(const Client& client, const RemoteEntity& entity) {
  return entity.own || entity.id == client.carrier();
}

const Predictor* PredictorOf(const Client& client) { return client.state().scene->predictor.get(); }

EntityPose PoseAt(const RemoteEntity& entity, double step) {
  return {&entity,
          step,
          BodyAt(entity, step),
          LayerAt(entity, 0, step),
          entity.HpAt(static_cast<uint32_t>(step)),
          entity.MaxHpAt(static_cast<uint32_t>(step))};
}

}  // namespace

void SampleScene(const Client& client, std::vector<EntityPose>& poses) {
  poses.clear();
  if (!client.joined()) return;
  const Predictor* predictor = PredictorOf(client);
  const Predictor::Shown* shown = predictor != nullptr ? predictor->shown() : nullptr;
  if (shown != nullptr) poses.emplace_back(PoseAt(shown->entity, shown->step)).body = shown->body;
  for (const auto& [slot, entity] : client.replica().entities()) {
    const double step =
        OnOwnClock(client, entity) ? client.clocks().own() : client.clocks().others();
    if (!entity.PresentAt(step) || entity.kind->is_room || (shown != nullptr && entity.own))
      continue;
    EntityPose& pose = poses.emplace_back(PoseAt(entity, step));
    if (shown != nullptr) pose.body = predictor->PlatformPose(entity).value_or(pose.body);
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
  next_predicted_ = 0;
}

void EventQueue::Collect(const Client& client) {
  DropStale(client);
  for (const Happening& it : client.replica().happenings()) {
    const Catalog::Kind& kind = *it.entity->kind;
    const Predictor* predictor = PredictorOf(client);
    const bool of_machine =
        it.type == Happening::Type::kEntered || it.type == Happening::Type::kEvent;
    if (of_machine && predictor != nullptr && it.entity->id == predictor->id()) continue;
    std::deque<SceneEvent>& queue = OnOwnClock(client, *it.entity) ? own_ : others_;
    if (queue.size() == kMostKept) queue.pop_front();
    queue.push_back({it.type, it.step, it.entity->id, &kind, it.layer, &it.name(), it.value});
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
  const Predictor* predictor = PredictorOf(client);
  if (predictor == nullptr || next_predicted_ >= predictor->news().next()) return std::nullopt;
  next_predicted_ = std::max(next_predicted_, predictor->news().first());
  const SceneEvent& event = predictor->news()[next_predicted_];
  const Predictor::Shown* shown = predictor->shown();
  // The newest frame is predicted a moment before it is drawn.
  if (predictor->figures().active && shown != nullptr && event.step > std::ceil(shown->step))
    return std::nullopt;
  ++next_predicted_;
  return event;
}

}  // namespace statecraft
