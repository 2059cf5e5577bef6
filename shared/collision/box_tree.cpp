#include "shared/collision/box_tree.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace statecraft {

BoxTree::BoxTree(std::span<const Box> boxes) {
  auto indices =
      std::ranges::to<std::vector>(std::views::iota(0U, static_cast<uint32_t>(boxes.size())));
  nodes_.reserve(2 * boxes.size());
  if (!boxes.empty()) Build(boxes, indices);
}

// Halves the boxes by their centres, along the axis on which those are furthest apart.
void BoxTree::Build(std::span<const Box> boxes, std::span<uint32_t> indices) {
  Box bounds = boxes[indices[0]];
  Box centres{bounds.Centre(), bounds.Centre()};
  for (const uint32_t index : indices) {
    bounds = bounds.Including(boxes[index].low).Including(boxes[index].high);
    centres = centres.Including(boxes[index].Centre());
  }
  const size_t node = nodes_.size();
  nodes_.push_back({.bounds = bounds, .box = indices[0]});
  if (indices.size() > 1) {
    const auto axis = centres.Size().x >= centres.Size().y ? &Vec2::x : &Vec2::y;
    const auto half = std::ssize(indices) / 2;
    std::ranges::nth_element(indices, indices.begin() + half, {}, [&](uint32_t index) {
      return std::pair(boxes[index].Centre().*axis, index);
    });
    Build(boxes, indices.first(half));
    Build(boxes, indices.subspan(half));
  }
  nodes_[node].end = nodes_.size();
}

}  // namespace statecraft
