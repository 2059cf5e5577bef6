#pragma once

#include <array>
#include <span>

#include "client/replica/replica.h"

namespace statecraft {

/// One of the clips that a layer shows.
struct ClipPose {
  const Catalog::Clip* clip = nullptr;
  /// The weights of a layer's clips add up to 1, unless it is fading to or from no clip.
  float weight = 0;
  /// From 0 to 1.
  float phase = 0;
  /// An index into the clip's frames.
  uint32_t frame = 0;
  bool mirrored = false;

  /// The same moment within one forward pass of the clip's Aseprite tag, which is how Unity imports
  /// one.
  float TagPhase() const;
};

struct LayerPose {
  const Catalog::State* state = nullptr;
  /// The step at which the state was entered.
  uint32_t since = 0;
  float speed = 1;
  /// Plays of the state's animation: 2.5 is halfway through the third.
  double phase = 0;
  /// The value of its blend tree.
  double blend = 0;
  /// How far the cross-fade into the state has come, from 0 to 1.
  float fade = 1;
  /// The state's heaviest clip comes first. Two blend trees that cross-fade make four.
  std::array<ClipPose, 4> all_clips;
  size_t clip_count = 0;
  /// How many of them are the state's own. The rest are fading out.
  size_t own_clips = 0;

  std::span<const ClipPose> clips() const { return {all_clips.data(), clip_count}; }
};

struct BodyPose {
  Position feet{};
  uint8_t facing = kFacingRight;
  /// Of a loose body, about its centre, in radians anticlockwise.
  float angle = 0;
  /// Its box, which its state may have changed.
  Vec2 size;
  /// It is of a solid kind, but open.
  bool passable = false;
};

/// Where an entity is at `step`, which may lie between two. It never streaks across a teleport.
BodyPose BodyAt(const RemoteEntity& entity, double step);

/// One of its kind's values. A cooldown gives the seconds left.
double ShownValue(const RemoteEntity& entity, size_t index, double step);

/// The name of its team at `step`.
std::string_view TeamAt(const Catalog& catalog, const RemoteEntity& entity, double step);

/// What one of its layers shows at `step`.
LayerPose LayerAt(const RemoteEntity& entity, size_t layer, double step);

}  // namespace statecraft
