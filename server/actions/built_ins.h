#pragma once

// The parts of BuiltIns, and the arguments that several of them share.

#include <optional>

#include "server/world/registry.h"

namespace statecraft {

void AddSenses(Registry& registry);
void AddMovementActions(Registry& registry);
void AddSteeringActions(Registry& registry);
void AddCombatActions(Registry& registry);
void AddEntityActions(Registry& registry);
void AddValueActions(Registry& registry);
void AddRoomActions(Registry& registry);

inline Status SuccessIf(bool done) { return done ? Status::kSuccess : Status::kFailure; }

/// An `offset`, for one that faces `heading`: mirrored in a side view, and turned from above.
inline Vec2 Turned(Vec2 offset, Vec2 heading, bool top_down) {
  return top_down ? Rotate(offset, heading)
                  : Vec2{offset.x * std::copysign(1.0F, heading.x), offset.y};
}

/// Reads the key `who`. `if_wrong` should fit whatever other keys there are, and so add no errors.
Who ReadWho(Arguments& args, Who::Type fallback, Who::Type if_wrong = Who::Type::kEveryone);

/// Reads the key `kind`, which is required and cannot be the room.
size_t ReadKind(Arguments& args);

/// A speed in m/s, which is never negative.
class Speed {
 public:
  explicit Speed(Arguments& args) : value_(args.Number("speed")) {}
  float operator()(Entity& self) const { return value_.Within(self, 0, kTopSpeed); }

 private:
  Expression value_;
};

/// For an action that keeps a body moving: when a tree halts it, the body stops, unless something
/// else has driven it in this step.
void StopOnHalt(Arguments& args);

/// The key `toward`: a direction that is worked out when it is needed.
class Toward {
 public:
  enum class Way : uint8_t {
    kFacing,
    kBack,
    kStick,
    kAim,
    kTarget,
    kAway,
    kAttacker,
    kHome,
    kClick
  };

  Toward(Arguments& args, Way fallback);
  /// A unit vector. It is the way that `self` faces if there is nothing to go by.
  Vec2 operator()(Entity& self) const;

 private:
  Way way_;
};

/// The key `to`: a place that is worked out when it is needed.
class Destination {
 public:
  enum class Type : uint8_t { kDestination, kHome, kClick, kTarget, kOwner, kCaller, kPlace };

  explicit Destination(Arguments& args);
  std::optional<Vec2> operator()(Entity& self) const;

  /// The feet of all the map's objects with the name; none if it is not a name.
  std::span<const Vec2> Objects(const Entity& self) const;

  /// The names that stand for the types before kPlace.
  static const std::vector<std::string>& Words();

 private:
  size_t index_;
};

/// The keys `who` and `radius`: the entities that an action is done to. A group's members must be
/// within the radius or, without one, touch the body. The room has no body: it reaches every
/// member, even the dead, and can itself be reached from anywhere.
class Recipients {
 public:
  Recipients(Arguments& args, Who::Type fallback);

  Who who() const { return who_; }

  /// Succeeds if there is anybody.
  template <typename Visit>
  Status ForEach(Entity& self, Visit visit) const {
    bool any = false;
    const auto each = [&](Entity& other) {
      any = true;
      visit(other);
    };
    if (!who_.is_group()) {
      if (Entity* other = self.room().Find(self, who_)) each(*other);
    } else if (to_room_) {
      each(*self.room().own());
    } else if (self.kind->is_room) {
      for (const uint32_t slot : self.room().present()) {
        if (Entity& other = self.room().At(slot); IsMember(who_, self.team, other)) each(other);
      }
    } else if (radius_) {
      const float radius = radius_->Within(self, 0, 1e5);
      const Vec2 feet = self.body.feet;
      self.room().neighbours().ForEachAt(self, who_, Box::Around(feet, {radius, radius}),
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
    const Box body = self.body.Bounds();
    self.room().neighbours().ForEachNear(self, group, body, [&](Entity& other) {
      if (body.Overlaps(other.body.Bounds())) visit(other);
    });
  }

 private:
  Who who_;
  bool to_room_;
  std::optional<Expression> radius_;
};

/// The dead are not healed.
void Heal(Entity& entity, double amount);
/// Adds to the parameter with one of the game's names, if the entity has it.
void AddToParameter(Entity& entity, size_t name, double amount);

}  // namespace statecraft
