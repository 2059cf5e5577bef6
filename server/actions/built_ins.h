#pragma once

// The parts of BuiltIns, and the arguments that several of them share.

#include <optional>

#include "server/actions/registry.h"
#include "server/world/world.h"
#include "shared/character/action_keys.h"

namespace statecraft {

void AddSenses(Registry& registry);
void AddSteeringActions(Registry& registry);
void AddCombatActions(Registry& registry);
void AddEntityActions(Registry& registry);
void AddValueActions(Registry& registry);
void AddRoomActions(Registry& registry);
void AddScriptWords(Registry& registry);

/// Reads the key `who`. `if_wrong` should fit whatever other keys there are, and so add no errors.
Who ReadWho(Arguments& args, Who::Type fallback, Who::Type if_wrong = Who::Type::kEveryone);

/// Reads the key `kind`, which is required and cannot be the room.
size_t ReadKind(Arguments& args);

/// The key `to`: a place that is worked out when it is needed.
class Destination {
 public:
  /// In the order of PlaceWords, and then any of the map's objects.
  enum class Type : uint8_t { kDestination, kHome, kClick, kTarget, kOwner, kCaller, kPlace };

  explicit Destination(Arguments& args);
  std::optional<Vec2> operator()(Entity& self) const;

  /// The feet of all the map's objects with the name; none if it is not a name.
  std::span<const Vec2> Objects(const Entity& self) const;

 private:
  size_t index_;
};

/// The keys `who` and `radius`: the entities that an action is done to. A group's members must be
/// within the radius or, without one, touch the body. The room has no body: it reaches every
/// member, even the dead, and can itself be reached from anywhere.
class Recipients {
 public:
  /// With `near`, one entity too must be within the radius, or touching.
  Recipients(Arguments& args, Who::Type fallback, bool near = false);

  Who who() const { return who_; }

  /// Succeeds if there is anybody.
  template <typename Visit>
  Status ForEach(Entity& self, Visit visit) const {
    bool any = false;
    const auto each = [&](Entity& other) {
      any = true;
      if (&other != &self && WorldOf(self).script_host() != nullptr)
        WorldOf(self).script_host()->OnReached(other);
      visit(other);
    };
    if (!who_.is_group()) {
      Entity* other = WorldOf(self).Find(self, who_);
      if (other != nullptr && (!near_ || IsNear(self, *other))) each(*other);
    } else if (to_room_) {
      each(*WorldOf(self).own());
    } else if (self.kind->is_room) {
      for (const uint32_t slot : WorldOf(self).present()) {
        if (Entity& other = WorldOf(self).At(slot); IsMember(who_, self.team, other)) each(other);
      }
    } else if (radius_) {
      if (!WorldOf(self).neighbours().Allows(self)) return Status::kFailure;
      const float radius = radius_->Within(self, 0, 1e5);
      const Vec2 feet = self.body.feet;
      WorldOf(self).neighbours().ForEachAt(self, who_, Box::Around(feet, {radius, radius}),
                                           [&](Entity& other) {
                                             if (Length(other.body.feet - feet) <= radius)
                                               each(other);
                                           });
    } else {
      ForEachTouching(self, who_, each);
    }
    return SuccessIf(any);
  }

  template <typename Visit>
  static void ForEachTouching(Entity& self, Who group, Visit visit) {
    if (!WorldOf(self).neighbours().Allows(self)) return;
    const Box body = self.TouchBox(self.body.feet);
    WorldOf(self).neighbours().ForEachNear(self, group, body, [&](Entity& other) {
      if (body.Overlaps(other.TouchBox(other.body.feet))) visit(other);
    });
  }

 private:
  bool IsNear(Entity& self, const Entity& other) const;

  Who who_;
  bool near_;
  bool to_room_;
  std::optional<Expression> radius_;
};

/// A value for a parameter: an expression or, for text and tables, the value itself.
class ParameterValue {
 public:
  ParameterValue(Arguments& args, const Field& field, const Parameter& parameter);
  Value operator()(Entity& self) const { return worked_out_ ? (*worked_out_)(self) : fixed_; }

 private:
  std::optional<Expression> worked_out_;
  Value fixed_;
};

/// The dead are not healed.
void Heal(Entity& entity, double amount);
/// Adds to the parameter with one of the game's names, if the entity has it.
void AddToParameter(Entity& entity, size_t name, double amount);

}  // namespace statecraft
