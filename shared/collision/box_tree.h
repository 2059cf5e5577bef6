#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shared/base/geometry.h"

namespace statecraft {

/// A bounding-volume hierarchy over boxes that never move. It visits them in the same order on
/// every platform.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  /// Calls `visit(index)` for each box that overlaps `area`, until that returns false.
  template <typename Visit>
  void Query(const Box& area, Visit visit) const {
    for (uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!node.bounds.Overlaps(area)) {
        at = node.end;
      } else if (++at == node.end && !visit(node.box)) {
        return;
      }
    }
  }

 private:
  /// Nodes are in pre-order, so a search needs no stack: it steps into a node, or skips to its end.
  struct Node {
    Box bounds;
    /// Just past its last descendant.
    uint32_t end = 0;
    /// Of a leaf.
    uint32_t box = 0;
  };

  void Build(std::span<const Box> boxes, std::span<uint32_t> indices);

  std::vector<Node> nodes_;
};

}  // namespace statecraft
