#pragma once

#include <bit>
#include <span>
#include <vector>

#include "server/physics/point_grid.h"
#include "server/world/population.h"

namespace statecraft {

/// Finds the members of a group near a place. Each team has its own grid, so that a monster's
/// search for players never meets another monster, and a grid is built only when it is searched.
class Neighbours {
 public:
  /// How many entities a step's circles look at, and as many again its actions and senses. So no
  /// crowd of spawned entities can stall a room. Players and hits are never refused.
  static constexpr int64_t kBudget = 1'000'000;

  Neighbours(const Game& game, Population& population)
      : teams_(game.teams.size()), population_(population), buckets_(teams_ + 1) {}

  void Warm() const {
    for (const Bucket& bucket : buckets_) {
      PrefetchAll(bucket.slots);
      bucket.grid.Warm();
    }
  }
  void RenewBudget() { budget_ = kBudget; }
  bool ran_out() const { return budget_ <= 0; }
  /// Ask before a search that can be left out.
  bool Allows(const Entity& self) const { return !ran_out() || self.player != kNoPlayer; }
  /// Call after entities have moved.
  void OnMoved() { built_ = 0; }
  /// Call after entities have come, gone or changed teams.
  void OnRegrouped() { grouped_ = false; }

  /// Calls `visit(Entity&)` for each member of `self`'s group whose feet are in `area`.
  template <typename Visit>
  void ForEachAt(const Entity& self, Who group, const Box& area, Visit visit) {
    Search(self, group, [&](const Box& /*shapes*/) { return area; }, visit);
  }

  /// The same for each whose body may overlap `area`.
  template <typename Visit>
  void ForEachNear(const Entity& self, Who group, const Box& area, Visit visit) {
    const auto feet = [&](const Box& shapes) {
      return Box{area.low - shapes.high, area.high - shapes.low}.Grown(kTouchMargin);
    };
    Search(self, group, feet, visit);
  }

  bool InGroup(const Entity& self, Who group, const Entity& other) const {
    return other.id != self.id && other.present && !other.dead() &&
           IsMember(group, self.team, other);
  }

 private:
  /// A team's players and members with hp; or, last, everything else.
  struct Bucket {
    PointGrid grid;
    /// Covers every member's shape.
    Box shapes;
    std::vector<uint32_t> slots;
  };

  template <typename Area, typename Visit>
  void Search(const Entity& self, Who group, Area area, Visit visit) {
    if (!grouped_) Regroup();
    for (uint32_t left = BucketsOf(self, group); left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      if ((built_ >> index & 1) == 0) Build(index);
      const Bucket& bucket = buckets_[index];
      budget_ -= static_cast<int64_t>(
          bucket.grid.ForEachIn(area(bucket.shapes), [&](uint32_t slot, Vec2 /*at*/) {
            if (InGroup(self, group, population_.At(slot))) visit(population_.At(slot));
          }));
    }
  }

  uint32_t BucketsOf(const Entity& self, Who group) const {
    const uint32_t teams = filled_ & ((1U << teams_) - 1);
    if (group.type == Who::Type::kEnemies) return teams & ~(1U << self.team);
    if (group.type == Who::Type::kAllies) return teams & 1U << self.team;
    if (group.type == Who::Type::kPlayers) return with_players_;
    if (group.type == Who::Type::kEveryone) return teams;
    return group.type == Who::Type::kTeam ? teams & 1U << group.index : filled_;
  }

  void Regroup();
  void Build(int index);

  size_t teams_;
  Population& population_;
  std::vector<Bucket> buckets_;
  int64_t budget_ = kBudget;
  bool grouped_ = false;
  /// A bit for each bucket.
  uint32_t built_ = 0;
  uint32_t filled_ = 0;
  uint32_t with_players_ = 0;
};

}  // namespace statecraft
