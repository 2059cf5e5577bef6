#pragma once

#include <span>
#include <vector>

#include "server/physics/point_grid.h"
#include "server/replication/change_log.h"
#include "server/replication/fog.h"
#include "server/simulation/simulation.h"

namespace statecraft {

/// Turns what happens in a room into records, once for all of its clients.
class Feed {
 public:
  /// When an entity came and went.
  struct Life {
    uint32_t id = 0;
    uint32_t born_step = 0;
    /// 0 while it is present.
    uint32_t removed_step = 0;
  };

  /// The room must outlive the feed, and not have stepped yet.
  explicit Feed(const Simulation& room) : room_(room), scene_(room.scene()) {}

  /// Call after each of the room's steps, and after a reload. When a new scene has begun, it starts
  /// afresh, and so must every Viewpoint.
  void Capture();
  void Warm() const {
    PrefetchAll(beliefs_);
    log_.Warm();
  }

  const Simulation& room() const { return room_; }
  const ChangeLog& log() const { return log_; }
  const Life& life(uint32_t slot) const { return details_[slot].life; }
  /// The last step at which an entity came or went.
  uint32_t roster_step() const { return roster_step_; }
  /// The slots of entities that lived too briefly for any snapshot to find them present, and that
  /// went in the last kStepsPerSnapshot steps.
  std::span<const uint32_t> brief() const { return brief_; }

  /// Makes sure that the log has the entity's whole state at this step, flagged as a reset.
  void AddReset(uint32_t slot);

  /// In a game with fog, whether a team is not to be told of an entity.
  bool Hides(uint32_t slot, uint8_t team) {
    return fog_.Hides(room_, room_.entities()[slot], team);
  }

  /// Does the part of ForEachNear that is the same for every client, if this step has not had it.
  void Index() {
    if (grid_step_ != room_.step()) BuildGrid();
  }

  /// Calls `visit(slot, at)` for each entity that is in `area`. `at` is its feet or, for one as
  /// large as a long hazard, its nearest point to the area's centre.
  template <typename Visit>
  void ForEachNear(const Box& area, Visit visit) {
    Index();
    grid_.ForEachIn(area, visit);
    if (room_slot_) visit(*room_slot_, area.Centre());
    for (const uint32_t slot : large_) {
      const Vec2 at = room_.entities()[slot].body.Bounds().Clamp(area.Centre());
      if (area.Contains(at)) visit(slot, at);
    }
  }

 private:
  /// What clients believe, of the things that every step must check.
  struct Belief {
    Segment segment;
    Gravity gravity;
    uint32_t placed_step = 0;
    std::array<int32_t, kBuiltInValues> stats{};
  };

  struct Detail {
    Life life;
    uint32_t reset_step = 0;
    std::vector<LayerPlayback> layers;
    std::vector<Eased> shared;
  };

  void Restart();
  void Take(const Change& change);
  void Open(const Entity& entity);
  void Check(const Entity& entity);
  void StartSegment(const Entity& entity, Belief& belief);
  void CheckShared(const Entity& entity);
  void CheckBody(const Entity& entity);
  void BuildGrid();

  void PutAppear(const Entity& entity, uint8_t flags);
  void PutPlayback(const Entity& entity, PlaybackRecord record, uint8_t flags);
  void PutValue(const Entity& entity, ValueRecord record, uint8_t flags);
  void PutMotion(const Entity& entity, const MotionRecord& record, uint8_t flags);

  const Simulation& room_;
  uint32_t scene_;
  ChangeLog log_;
  Fog fog_;
  std::vector<Belief> beliefs_;
  std::vector<Detail> details_;
  std::vector<uint32_t> brief_;
  uint32_t roster_step_ = 0;
  uint32_t grid_step_ = 0;
  PointGrid grid_;
  std::vector<uint32_t> large_;
  /// Of the room's own entity, which is in every view.
  std::optional<uint32_t> room_slot_;
};

}  // namespace statecraft
