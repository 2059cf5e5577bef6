#pragma once

#include <memory>
#include <vector>

#include "shared/collision/level.h"

namespace statecraft {

/// Finds the parts of a level that a room's Box2D world needs. Box2D's results depend on the order
/// in which it is given them, so recordings with loose bodies do too. Safe from any thread.
class SolidIndex {
 public:
  /// The level must outlive it.
  explicit SolidIndex(const Level& level);
  ~SolidIndex();

  const Level& level() const { return level_; }
  /// The indices of the level's solids in or near `area`.
  void ListNear(const Box& area, std::vector<uint32_t>& indices) const;

 private:
  struct Tree;
  const Level& level_;
  std::unique_ptr<Tree> tree_;
};

}  // namespace statecraft
