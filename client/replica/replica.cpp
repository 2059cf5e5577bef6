#include "client/replica/replica.h"

#include "shared/base/text.h"

namespace statecraft {

Position RemoteEntity::FeetAt(uint32_t step) const {
  const Segment& segment = motion.At(step).segment;
  return segment.At(std::max(step, segment.start), kind->gravity);
}

const std::string& Happening::name() const {
  const Catalog::Kind& kind = *entity->kind;
  if (type == Type::kEntered) return kind.layers[layer].states[playback.state].name;
  return type == Type::kEvent ? kind.events[event] : kind.name;
}

bool Replica::Apply(uint32_t step, Words records) {
  step_ = step;
  happenings_.clear();
  replaced_.clear();
  if (!gone_slots_.empty()) Forget();
  WordReader in(records);
  while (!in.done()) ApplyBlock(in);
  if (!std::ranges::is_sorted(happenings_, {}, &Happening::step)) {
    std::ranges::stable_sort(happenings_, {}, &Happening::step);
  }
  if (!in.ok()) happenings_.clear();
  return in.ok();
}

// An entity that has gone is kept while the server may still repeat its records.
void Replica::Forget() {
  std::erase_if(gone_slots_, [&](uint32_t slot) {
    const auto found = entities_.find(slot);
    if (found == entities_.end() || found->second.gone_step == 0) return true;
    if (step_ - found->second.gone_step <= kHistorySteps) return false;
    values_held_ -= found->second.values.size();
    entities_.erase(found);
    return true;
  });
}

void Replica::ApplyBlock(WordReader& in) {
  const uint32_t slot = in.Get(kMostSlots - 1);
  const auto found = entities_.find(slot);
  RemoteEntity* entity = found == entities_.end() ? nullptr : &found->second;
  const uint32_t told_step = entity != nullptr ? entity->told_step : 0;
  // A second block for a slot could replace an entity that a happening points to.
  if (told_step == step_) in.Fail();
  uint32_t last_step = 1;
  for (RecordHead head{}; !head.last && in.ok();) {
    head = RecordHead::Unpack(in.Get());
    if (head.age > step_ - last_step) in.Fail();
    if (!in.ok()) break;
    const bool first = entity == nullptr || entity->told_step != step_;
    const uint32_t step = last_step = step_ - head.age;
    const bool is_new = step > told_step;
    const bool applies = is_new && entity != nullptr && entity->gone_step == 0;
    bool valid = !is_new || applies;
    switch (head.type) {
      case RecordType::kAppear: {
        const AppearRecord record = AppearRecord::Read(in);
        valid = first && record.kind < catalog_->kinds.size() &&
                Box{{}, {1e5, 1e5}}.Contains(record.size) && values_held_ < kMostValuesHeld;
        if (valid && is_new) entity = Appear(slot, step, record);
        break;
      }
      case RecordType::kMotion: {
        const MotionRecord record = MotionRecord::Read(step, in);
        if (!applies) break;
        const Segment next = record.After(entity->motion.latest().segment, entity->kind->gravity);
        entity->motion.Set(step, {next, record.teleported});
        break;
      }
      case RecordType::kPlayback: {
        const PlaybackRecord record = PlaybackRecord::Read(step, in);
        if (applies) valid = Play(*entity, step, record);
        break;
      }
      case RecordType::kValue: {
        const ValueRecord record = ValueRecord::Read(step, in);
        if (applies) valid = record.index < entity->values.size();
        if (applies && valid) entity->values[record.index].Set(step, record.value);
        break;
      }
      case RecordType::kEvent: {
        const auto [event, value] = EventRecord::Read(in);
        if (!applies) break;
        valid = event < entity->kind->events.size();
        happenings_.push_back({.type = Happening::Type::kEvent,
                               .step = step,
                               .entity = entity,
                               .event = event,
                               .value = value});
        break;
      }
      case RecordType::kOwn:
        if (!applies) break;
        entity->own = true;
        own_slot_ = slot;
        break;
      case RecordType::kRemoved:
      case RecordType::kOutOfView:
        // The client may never have heard of it, or have forgotten it already.
        valid = true;
        if (!applies) break;
        entity->gone_step = step;
        gone_slots_.insert(slot);
        happenings_.push_back({head.type == RecordType::kRemoved ? Happening::Type::kRemoved
                                                                 : Happening::Type::kOutOfView,
                               step, entity});
        break;
    }
    if (!valid) in.Fail();
    if (entity != nullptr) entity->told_step = step_;
  }
}

RemoteEntity* Replica::Appear(uint32_t slot, uint32_t step, const AppearRecord& record) {
  const Catalog::Kind& kind = catalog_->kinds[record.kind];
  const size_t value_count = kind.values.size() + (kind.reshapes ? kBodyValueNames.size() : 0);
  values_held_ += value_count - entities_[slot].values.size();
  // After a long silence, a slot can have a new entity before the old one's end was heard of.
  if (RemoteEntity& old = entities_[slot];
      old.kind != nullptr && old.gone_step == 0 && old.id != record.id) {
    old.gone_step = step;
    happenings_.push_back(
        {Happening::Type::kRemoved, step, &replaced_.emplace_back(std::move(old))});
  }
  RemoteEntity& entity = entities_[slot] = {.kind = &kind,
                                            .id = record.id,
                                            .appeared_step = step,
                                            .size = record.size == Vec2{} ? kind.size : record.size,
                                            .name = Printable(record.name)};
  for (const Catalog::Layer& layer : kind.layers) {
    entity.layers.emplace_back(LayerPlayback{{.animation = layer.states[0].animation}});
  }
  for (const Catalog::Value& value : kind.values)
    entity.values.emplace_back(Eased{0, value.initial, value.initial});
  while (entity.values.size() < value_count) entity.values.emplace_back(Eased{});
  if (kind.is_room) room_slot_ = slot;
  happenings_.push_back({Happening::Type::kAppeared, step, &entity});
  return &entity;
}

bool Replica::Play(RemoteEntity& entity, uint32_t step, PlaybackRecord record) {
  const Catalog::Kind& kind = *entity.kind;
  Playback& playback = record.playback;
  if (record.layer >= kind.layers.size() ||
      playback.state >= kind.layers[record.layer].states.size())
    return false;
  const Catalog::State& state = kind.layers[record.layer].states[playback.state];
  if (record.usual_animation) playback.animation = state.animation;
  if (record.usual_speed) playback.speed = state.speed;
  if (playback.animation >= kind.animations.size()) return false;

  History<LayerPlayback>& layer = entity.layers[record.layer];
  LayerPlayback shown = layer.latest();
  record.ApplyTo(shown);
  layer.Set(step, shown);
  // The playbacks that come with an appearance describe it; they are not changes.
  if (!record.retimed && step != entity.appeared_step) {
    happenings_.push_back({Happening::Type::kEntered, step, &entity, record.layer, playback});
  }
  return true;
}

const RemoteEntity* Replica::Find(uint32_t id) const {
  for (const auto& [slot, entity] : entities_) {
    if (entity.id == id && entity.gone_step == 0) return &entity;
  }
  return nullptr;
}

const RemoteEntity* Replica::PresentIn(std::optional<uint32_t> slot) const {
  const auto found = slot ? entities_.find(*slot) : entities_.end();
  return found != entities_.end() && found->second.gone_step == 0 ? &found->second : nullptr;
}

const RemoteEntity* Replica::own() const {
  const RemoteEntity* entity = PresentIn(own_slot_);
  return entity != nullptr && entity->own ? entity : nullptr;
}

const RemoteEntity* Replica::room() const {
  const RemoteEntity* entity = PresentIn(room_slot_);
  return entity != nullptr && entity->kind->is_room ? entity : nullptr;
}

}  // namespace statecraft
