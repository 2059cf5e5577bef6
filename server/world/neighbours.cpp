#include "server/world/neighbours.h"

namespace statecraft {

void Neighbours::Regroup() {
  grouped_ = true;
  built_ = filled_ = with_players_ = 0;
  for (Bucket& bucket : buckets_) {
    bucket.slots.clear();
    bucket.shapes = {};
  }
  for (const Entity& entity : population_.entities()) {
    if (!entity.present) continue;
    const bool played = entity.player != kNoPlayer;
    const size_t index = entity.kind->max_hp > 0 || played ? entity.team : teams_;
    Bucket& bucket = buckets_[index];
    bucket.slots.push_back(entity.slot);
    bucket.shapes =
        bucket.shapes.Including(entity.body.shape.low).Including(entity.body.shape.high);
    filled_ |= 1U << index;
    if (played) with_players_ |= 1U << index;
  }
}

void Neighbours::Build(int index) {
  built_ |= 1U << index;
  Bucket& bucket = buckets_[index];
  bucket.grid.Clear();
  for (const uint32_t slot : bucket.slots) bucket.grid.Add(population_.At(slot).body.feet, slot);
  bucket.grid.Build();
}

}  // namespace statecraft
