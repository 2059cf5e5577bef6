#include "client/display/view.h"

#include <algorithm>

#include "client/display/placement.h"

namespace statecraft {

const EntityPose* View::focus() const {
  const auto found = std::ranges::find(poses_, client_.focus(),
                                       [](const EntityPose& it) { return it.entity->id; });
  return found == poses_.end() ? nullptr : &*found;
}

const DrawList& View::Compose(Vec2 window, Time now, OverlayParts overlay, float density) {
  const auto seconds = static_cast<float>(ToSeconds(now - composed_at_.value_or(now)));
  composed_at_ = now;
  SampleScene(client_, poses_);
  if (const EntityPose* followed = focus())
    focus_place_ = CentreOf(*followed) - Vec2{0, static_cast<float>(followed->body.feet[2])};
  const Catalog& catalog = client_.catalog();
  // With nobody to follow, what is in view is around a start.
  const Vec2 target =
      focus_place_.value_or(poses_.empty() ? catalog.map_size * 0.5F : GroundOf(poses_.back()));
  camera_.Follow(target + Vec2{0, catalog.top_down ? 0.0F : 1.5F}, seconds, window,
                 catalog.map_size, scenery().pixels_per_metre);

  list_.Clear();
  art_.List(camera_.view(), poses_, client_.clocks().others() / kStepsPerSecond, list_);
  const Markings markings{client_, art_, camera_.view(), density / camera_.zoom(), list_};
  markings.AddNameplates(poses_);
  effects_.List(poses_, camera_.zoom() / density, seconds, list_);
  markings.AddOverlay(poses_, overlay);
  return list_;
}

}  // namespace statecraft
