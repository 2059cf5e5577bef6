#pragma once

#include <optional>

#include "shared/base/geometry.h"

namespace statecraft {

/// Which part of the map the window shows.
class Camera {
 public:
  /// Eases toward `target` at the same pace whatever the frame rate, and jumps if that is far off.
  /// It keeps within the map where the map is large enough.
  void Follow(Vec2 target, float seconds, Vec2 window, Vec2 map_size, float art_pixels_per_metre) {
    constexpr float kMetresHigh = 15;
    constexpr float kMostMetresWide = 36;
    constexpr float kLeastMetresWide = 13;
    constexpr float kRate = 9;
    window_ = window;
    zoom_ =
        std::clamp(window.y / kMetresHigh, window.x / kMostMetresWide, window.x / kLeastMetresWide);
    // Small art is scaled by a whole number, so that its pixels stay square.
    zoom_ = zoom_ > art_pixels_per_metre
                ? std::round(zoom_ / art_pixels_per_metre) * art_pixels_per_metre
                : std::max(std::round(zoom_), 1.0F);
    const bool far = !eased_ || Length(target - *eased_) > kMetresHigh / 2;
    eased_ = far ? target : target + (*eased_ - target) * std::exp(-kRate * seconds);
    const Vec2 half = window * (0.5F / zoom_);
    const auto within = [](float at, float margin, float size) {
      return size < 2 * margin ? size / 2 : std::clamp(at, margin, size - margin);
    };
    const Vec2 centre{within(eased_->x, half.x, map_size.x), within(eased_->y, half.y, map_size.y)};
    origin_ = {std::round(window.x / 2 - centre.x * zoom_),
               std::round(window.y / 2 + centre.y * zoom_)};
  }

  /// Pixels to a metre.
  float zoom() const { return zoom_; }
  Vec2 ToScreen(Vec2 at) const {
    return {std::round(origin_.x + at.x * zoom_), std::round(origin_.y - at.y * zoom_)};
  }
  /// The pixels of a box with this centre and size, either side of which may be negative.
  Box ToScreen(Vec2 centre, Vec2 size) const {
    return Box::Spanning(ToScreen(centre - size * 0.5F), ToScreen(centre + size * 0.5F));
  }
  Vec2 ToMap(Vec2 at) const { return {(at.x - origin_.x) / zoom_, (origin_.y - at.y) / zoom_}; }
  Box view() const { return Box::Spanning(ToMap({0, 0}), ToMap(window_)); }

 private:
  std::optional<Vec2> eased_;
  Vec2 window_;
  Vec2 origin_;
  float zoom_ = 1;
};

}  // namespace statecraft
