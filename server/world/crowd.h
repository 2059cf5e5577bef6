#pragma once

#include <vector>

#include "server/physics/point_grid.h"
#include "server/world/population.h"
#include "shared/character/nearby.h"

namespace statecraft {

/// The characters that keep out of each other: those that are solid, and chasers that spread out.
///
/// Among allies that are finding their way, the one with the least far to go has the right of way.
/// The others are stopped by it and pushed aside, and it is stopped by none of them. So somebody
/// always gets on, and no door can jam.
class Crowd {
 public:
  /// No body meets more than this many at once, so that a heap of them cannot stall a room.
  static constexpr size_t kMostNear = 24;

  explicit Crowd(Population& population) : population_(population) {}

  static bool Takes(const Kind& kind) { return kind.solid ? kind.mover.collides() : kind.spreads; }

  bool empty() const { return slots_.empty(); }
  void Add(const Entity& entity) { slots_.push_back(entity.slot); }
  /// Drops those that are no longer present.
  void Tidy();

  /// Notes where everybody is, and who has the right of way in the step `now`.
  void Index(uint32_t now);
  void OnMoved(const Entity& entity);

  /// Adds those in `area` who stop an entity, and returns the move that parts it from those that it
  /// overlaps. Chasers that only spread out count only if `moving`.
  Vec2 Gather(const Entity& entity, const Box& area, bool moving, Nearby& nearby) const;

 private:
  struct Member {
    Box box;
    uint32_t slot = 0;
    uint32_t id = 0;
    /// Of one that spreads out; otherwise 0.
    uint32_t target = 0;
    /// As in RightOfWay; negative for one that is not finding its way.
    float remaining = 0;
    uint8_t team = 0;
    bool solid = false;
  };

  const Member* Find(const Entity& entity) const;

  Population& population_;
  std::vector<uint32_t> slots_;
  std::vector<Member> members_;
  /// Into `members_`, by slot. It is stale for one that is not a member now.
  std::vector<uint32_t> indices_;
  PointGrid grid_;
  /// How far any member reaches from where its centre was, with a step's travel.
  Vec2 reach_;
};

}  // namespace statecraft
