#include "client/display/hit_effects.h"

#include <utility>

#include "client/display/placement.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr float kLifeSeconds = 0.8F;
constexpr float kSparkSeconds = 0.25F;
constexpr size_t kMostBursts = 200;

}  // namespace

void HitEffects::Notice(const EntityPose& pose, const Seen& before, const Seen& now) {
  if (bursts_.size() >= kMostBursts) return;
  const Vec2 at = CentreOf(pose) + Vec2{0, pose.entity->kind->gravity.top_down ? 0.5F : 0};
  const int64_t change = int64_t{now.hp} - before.hp;
  if (change < 0) {
    bursts_.push_back({at, Format("{}", -change), pose.entity->own ? 0xFF5A5AFF : kWhite, true});
  } else if (change > 0 && before.hp > 0) {
    bursts_.push_back({at, Format("+{}", change), 0x7DFF9BFF});
  }
  if (pose.entity->own && now.score != before.score) {
    bursts_.push_back({at + Vec2{0, 0.8F}, Format("{:+.0f}", now.score - before.score), kGold});
  }
}

void HitEffects::List(std::span<const EntityPose> poses, float zoom, float seconds,
                      DrawList& list) {
  ++frame_;
  for (const EntityPose& pose : poses) {
    const Seen now{pose.hp, pose.entity->own ? ShownValue(*pose.entity, kScoreValue, pose.step) : 0,
                   frame_};
    Notice(pose, std::exchange(seen_.try_emplace(pose.entity->id, now).first->second, now), now);
  }
  std::erase_if(seen_, [&](const auto& it) { return it.second.frame != frame_; });

  std::erase_if(bursts_, [](const Burst& it) { return it.age >= kLifeSeconds; });
  for (Burst& it : bursts_) {
    for (int ray = 0; it.sparks && it.age < kSparkSeconds && ray < 7; ++ray) {
      const Vec2 way = FromAngle(static_cast<float>(ray) * 0.9F + it.at.x * 7);
      const float reach = 0.15F + 3 * it.age;
      const std::array ends = {it.at + way * reach, it.at + way * (reach + kSparkSeconds - it.age)};
      list.lines.push_back(list.PathOf(ends, 0xFFF0AAFF, zoom / 16, false));
    }
    list.labels.push_back({it.at + Vec2{0, 0.9F + it.age}, it.text,
                           WithOpacity(it.colour, std::min(1.0F, 3 * (1 - it.age / kLifeSeconds))),
                           true});
    it.age += seconds;
  }
}

}  // namespace statecraft
