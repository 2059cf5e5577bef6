#include "client/viewer/hit_effects.h"

#include "client/viewer/labels.h"
#include "client/viewer/placement.h"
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
    bursts_.push_back({at, Format("{}", -change),
                       pose.entity->own ? IM_COL32(255, 90, 90, 0) : IM_COL32(255, 255, 255, 0),
                       true});
  } else if (change > 0 && before.hp > 0) {
    bursts_.push_back({at, Format("+{}", change), IM_COL32(125, 255, 155, 0)});
  }
  if (pose.entity->own && now.score != before.score) {
    bursts_.push_back({at + Vec2{0, 0.8F}, Format("{:+.0f}", now.score - before.score),
                       IM_COL32(255, 224, 102, 0)});
  }
}

void HitEffects::Draw(std::span<const EntityPose> poses, const Camera& camera, float seconds) {
  std::map<uint32_t, Seen> seen;
  for (const EntityPose& pose : poses) {
    const Seen now{pose.hp, ShownValue(*pose.entity, kScoreValue, pose.step)};
    if (const auto before = seen_.find(pose.entity->id); before != seen_.end())
      Notice(pose, before->second, now);
    seen[pose.entity->id] = now;
  }
  seen_ = std::move(seen);

  std::erase_if(bursts_, [](const Burst& it) { return it.age >= kLifeSeconds; });
  for (Burst& it : bursts_) {
    for (int ray = 0; it.sparks && it.age < kSparkSeconds && ray < 7; ++ray) {
      const Vec2 way = FromAngle(static_cast<float>(ray) * 0.9F + it.at.x * 7);
      const float reach = 0.15F + 3 * it.age;
      ImGui::GetBackgroundDrawList()->AddLine(
          camera.ToScreen(it.at + way * reach),
          camera.ToScreen(it.at + way * (reach + kSparkSeconds - it.age)),
          IM_COL32(255, 240, 170, 255), camera.zoom() / 16);
    }
    const auto alpha = static_cast<ImU32>(255 * std::min(1.0F, 3 * (1 - it.age / kLifeSeconds)));
    Label(camera.ToScreen(it.at + Vec2{0, 0.9F + it.age}), it.text,
          it.colour | alpha << IM_COL32_A_SHIFT, 2);
    it.age += seconds;
  }
}

}  // namespace statecraft
