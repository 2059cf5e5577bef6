#include "client/session/tracing.h"

#include "client/replica/pose.h"
#include "shared/trace/trace.h"

namespace statecraft {
namespace {

auto ChangedParameters(const RemoteEntity& entity, uint32_t step) {
  decltype(TraceLine::params) changed;
  for (size_t index = kBuiltInValues; index < entity.kind->values.size(); ++index) {
    const Catalog::Value& about = entity.kind->values[index];
    const double value = entity.ValueAt(index, step);
    if (about.type != Catalog::Value::Type::kCooldown && value != about.initial)
      changed.emplace_back(about.name, value);
  }
  return changed;
}

std::string LineOf(const Catalog& catalog, const RemoteEntity& entity, uint32_t step, size_t layer,
                   const Playback& playback) {
  const Catalog::Kind& kind = *entity.kind;
  const Animation& animation = kind.animations[playback.animation];
  const std::optional<size_t> clip = animation.MainClip(ProgressAt(playback, animation, step).value,
                                                        entity.motion.At(step).segment.facing);
  return ToJson({.step = step,
                 .entity = entity.id,
                 .kind = kind.name,
                 .self = entity.own,
                 .layer = layer == 0 ? std::string_view() : kind.layers[layer].name,
                 .state = kind.layers[layer].states[playback.state].name,
                 .clip = clip ? kind.clips[*clip].name : std::string_view(),
                 .since = playback.since,
                 .feet = BodyAt(entity, step).feet,
                 .hp = entity.HpAt(step),
                 .score = static_cast<int32_t>(std::clamp<double>(
                     ShownValue(entity, kScoreValue, step), INT32_MIN, INT32_MAX)),
                 .team = TeamAt(catalog, entity, step),
                 .name = entity.name,
                 .params = ChangedParameters(entity, step)}) +
         "\n";
}

}  // namespace

std::string TraceOf(const Catalog& catalog, const Replica& replica) {
  std::string lines;
  for (const Happening& it : replica.happenings()) {
    if (it.type == Happening::Type::kEntered)
      lines += LineOf(catalog, *it.entity, it.step, it.layer, it.playback);
    if (it.type != Happening::Type::kAppeared) continue;
    for (size_t layer = 0; layer < it.entity->layers.size(); ++layer) {
      lines +=
          LineOf(catalog, *it.entity, it.step, layer, it.entity->layers[layer].At(it.step).current);
    }
  }
  return lines;
}

}  // namespace statecraft
