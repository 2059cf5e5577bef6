#include "shared/character/body_changes.h"

#include <utility>

#include "shared/collision/growth.h"
#include "shared/machine/timeline.h"

namespace statecraft {

namespace {

bool Resize(Character& self, Vec2 size) {
  const MoverDefinition& definition = self.definition->mover;
  Mover& body = self.body;
  const Box shape = ShapeOf(size, definition.top_down);
  self.cramped = false;
  if (shape == body.shape) return false;
  if (definition.collides()) {
    const Terrain terrain = ContextOf(self).GatherProps(self, ReachOfGrowth(body, shape));
    const std::optional<Vec2> feet =
        RoomToGrow(body, shape, terrain, AltitudeOf(definition, body.z));
    self.cramped = !feet;
    if (!feet) return false;
    body.feet = *feet;
  }
  body.shape = shape;
  body.Forget();
  // What was under the part that has gone no longer holds it up.
  if (!self.roams()) SettleMover(body, definition, self.Surroundings());
  return true;
}

}  // namespace

bool ApplyBodyChanges(Character& self) {
  const MoverDefinition& definition = self.definition->mover;
  if (self.thaw_step != 0) {
    const bool frozen = self.step() < self.thaw_step;
    self.body.frozen = frozen && !definition.loose();
    PauseClips(self, frozen);
    if (!frozen) self.thaw_step = 0;
  }
  const BodyChange asked = std::exchange(self.asked, {});
  self.body.gravity = asked.gravity.value_or(definition.gravity);
  self.body.max_fall_speed = asked.max_fall_speed.value_or(definition.max_fall_speed);
  self.passable = asked.passable;
  return self.definition->reshapes && Resize(self, asked.size.value_or(self.usual_size));
}

}  // namespace statecraft
