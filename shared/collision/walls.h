#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "shared/collision/box_tree.h"
#include "shared/collision/level.h"

namespace statecraft {

/// All that stands still in one room: its level, and pieces that come and go, such as doors. They
/// block bodies, sight, paths, rays and hits alike.
class Walls {
 public:
  /// Whatever number the caller knows a piece by.
  using Owner = uint32_t;
  static constexpr Owner kNobody = UINT32_MAX;
  /// Pieces that a query passes through, such as the one that looks and the one that it looks at.
  using Ignored = std::array<Owner, 2>;
  static constexpr Ignored kNone = {kNobody, kNobody};

  /// The level must outlive it.
  explicit Walls(const Level& level) : level_(level) {}

  const Level& level() const { return level_; }

  /// Puts the owner's piece in place of any that it had. Call Commit after a round of these.
  void Put(Owner owner, const Box& box, Solid::Type type);
  void Take(Owner owner);
  void Commit();

  /// Where pieces have come or gone since the last call.
  std::vector<Box> TakeChanges() { return std::exchange(changes_, {}); }

  /// As in Level. Do not use a contact's brush, which may be gone.
  std::optional<Contact> Sweep(const Box& box, Vec2 travel, float z, Ignored ignored = kNone) const;
  bool Overlaps(const Box& box, float z, Ignored ignored = kNone) const;

  /// The share of a line that is free of full-height walls, from 0 to 1.
  float Cast(Vec2 from, Vec2 travel, Ignored ignored = kNone) const {
    const std::optional<Contact> contact = Sweep(PointAt(from), travel, kAloft, ignored);
    return contact ? std::max(contact->fraction, 0.0F) : 1;
  }
  bool CanSee(Vec2 from, Vec2 to, Ignored ignored = kNone) const {
    return !Sweep(PointAt(from), to - from, kAloft, ignored);
  }

  /// Calls `visit(brush, owner)` for each piece that overlaps `area`, until that returns false.
  template <typename Visit>
  void ForEachPiece(const Box& area, Visit visit) const {
    bool more = true;
    const auto offer = [&](size_t index) {
      const Piece& piece = pieces_[index];
      if (piece.present) more = visit(Brush(piece.box, piece.type), piece.owner);
      return more;
    };
    tree_.Query(area, offer);
    for (size_t index = in_tree_; more && index < pieces_.size(); ++index) {
      if (pieces_[index].box.Overlaps(area)) offer(index);
    }
  }

 private:
  struct Piece {
    Box box;
    Owner owner = kNobody;
    Solid::Type type = Solid::Type::kWall;
    bool present = true;
  };

  const Level& level_;
  /// The tree has the first `in_tree_`. One that goes keeps its place, so a door costs no new tree.
  std::vector<Piece> pieces_;
  size_t in_tree_ = 0;
  BoxTree tree_;
  std::unordered_map<Owner, size_t> by_owner_;
  std::vector<Box> changes_;
};

}  // namespace statecraft
