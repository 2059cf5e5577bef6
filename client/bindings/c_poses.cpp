#include "client/bindings/c_poses.h"

namespace statecraft {

sc_layer ToC(const LayerPose& pose) noexcept {
  sc_layer out{.state = pose.state->name.c_str(),
               .clip = "",
               .state_hash = pose.state->hash,
               .since = pose.since,
               .speed = pose.speed,
               .blend = static_cast<float>(pose.blend),
               .fade = pose.fade};
  if (pose.own_clips > 0) {
    const ClipPose& main = pose.clips()[0];
    out.clip = main.clip->name.c_str();
    out.clip_hash = main.clip->hash;
    out.frame = main.frame;
    out.phase = main.phase;
    out.tag_phase = main.TagPhase();
    out.mirrored = main.mirrored ? 1 : 0;
  }
  if (pose.clip_count > pose.own_clips) {
    out.fading_clip_hash = pose.clips()[pose.own_clips].clip->hash;
    out.fading_phase = pose.clips()[pose.own_clips].phase;
    out.fading_tag_phase = pose.clips()[pose.own_clips].TagPhase();
  }
  return out;
}

sc_entity ToC(const EntityPose& pose) noexcept {
  const RemoteEntity& entity = *pose.entity;
  return {.kind = entity.kind->name.c_str(),
          .name = entity.name.c_str(),
          .id = entity.id,
          .own = entity.own ? 1 : 0,
          .x = static_cast<float>(pose.body.feet[0]),
          .y = static_cast<float>(pose.body.feet[1]),
          .z = static_cast<float>(pose.body.feet[2]),
          .angle = pose.body.angle,
          .width = pose.body.size.x,
          .height = pose.body.size.y,
          .facing = pose.body.facing,
          .hp = pose.hp,
          .max_hp = pose.max_hp,
          .layer_count = static_cast<int32_t>(entity.layers.size()),
          .layer = ToC(pose.layer)};
}

}  // namespace statecraft
