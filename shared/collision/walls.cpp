#include "shared/collision/walls.h"

#include <algorithm>

namespace statecraft {

void Walls::Put(Owner owner, const Box& box, Solid::Type type) {
  if (const auto found = by_owner_.find(owner); found != by_owner_.end()) {
    Piece& piece = pieces_[found->second];
    if (piece.box == box && piece.type == type) {
      if (!std::exchange(piece.present, true)) changes_.push_back(box);
      return;
    }
    Take(owner);
  }
  by_owner_[owner] = pieces_.size();
  pieces_.push_back({box, owner, type});
  changes_.push_back(box);
}

void Walls::Take(Owner owner) {
  const auto found = by_owner_.find(owner);
  if (found == by_owner_.end()) return;
  Piece& piece = pieces_[found->second];
  if (std::exchange(piece.present, false)) changes_.push_back(piece.box);
}

void Walls::Commit() {
  // Every query looks at each of the newer pieces, so they are kept to about the root of them all.
  const size_t newer = pieces_.size() - in_tree_;
  if (newer * newer <= pieces_.size() + 16) return;
  std::erase_if(pieces_, [](const Piece& piece) { return !piece.present; });
  by_owner_.clear();
  std::vector<Box> boxes;
  for (const Piece& piece : pieces_) {
    by_owner_[piece.owner] = boxes.size();
    boxes.push_back(piece.box);
  }
  tree_ = BoxTree(boxes);
  in_tree_ = pieces_.size();
}

std::optional<Contact> Walls::Sweep(const Box& box, Vec2 travel, float z, Ignored ignored) const {
  std::optional<Contact> first = level_.Sweep(box, travel, z);
  if (pieces_.empty()) return first;
  const auto meet = [&](const Brush& brush, Owner owner) {
    if (!std::ranges::contains(ignored, owner)) brush.Sweep(box, travel, z, first);
    return true;
  };
  ForEachStretch(box, travel, first, [&](const Box& area) { ForEachPiece(area, meet); });
  return first;
}

bool Walls::Overlaps(const Box& box, float z, Ignored ignored) const {
  if (level_.Overlaps(box, z)) return true;
  bool overlaps = false;
  ForEachPiece(box, [&](const Brush& brush, Owner owner) {
    overlaps = brush.type == Solid::Type::kWall && !std::ranges::contains(ignored, owner) &&
               brush.Overlaps(box);
    return !overlaps;
  });
  return overlaps;
}

}  // namespace statecraft
