#include "server/physics/solid_index.h"

#include <box2d/b2_dynamic_tree.h>

namespace statecraft {
namespace {

b2AABB ToBox2d(const Box& box) { return {{box.low.x, box.low.y}, {box.high.x, box.high.y}}; }

}  // namespace

struct SolidIndex::Tree {
  b2DynamicTree proxies;
  /// By solid. The proxies point to these.
  std::vector<Box> bounds;
};

SolidIndex::SolidIndex(const Level& level) : level_(level), tree_(std::make_unique<Tree>()) {
  tree_->bounds.reserve(level.solids().size());
  for (const Solid& solid : level.solids()) {
    Box& bounds = tree_->bounds.emplace_back(BoundsOf(solid.outline));
    tree_->proxies.CreateProxy(ToBox2d(bounds), &bounds);
  }
}

SolidIndex::~SolidIndex() = default;

void SolidIndex::ListNear(const Box& area, std::vector<uint32_t>& indices) const {
  struct Callback {
    bool QueryCallback(int proxy) const {
      const auto* bounds = static_cast<const Box*>(tree.proxies.GetUserData(proxy));
      if (bounds->Grown({2 * kSkin, 2 * kSkin}).Overlaps(area))
        found.push_back(bounds - tree.bounds.data());
      return true;
    }

    const Tree& tree;
    const Box& area;
    std::vector<uint32_t>& found;
  } callback{*tree_, area, indices};
  indices.clear();
  tree_->proxies.Query(&callback, ToBox2d(area));
}

}  // namespace statecraft
