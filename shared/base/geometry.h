#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace statecraft {

/// A point or a direction, in metres unless its name says otherwise. y is up.
struct Vec2 {
  float x = 0;
  float y = 0;

  bool operator==(const Vec2&) const = default;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
inline Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
inline float Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline float Cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline float LengthSquared(Vec2 a) { return Dot(a, a); }
inline float Length(Vec2 a) { return std::sqrt(Dot(a, a)); }
/// A unit vector. Unlike the system's sine, it comes out the same on every platform.
Vec2 FromAngle(float radians);

/// Turns `a` by the angle that the unit vector `by` makes with the x axis.
inline Vec2 Rotate(Vec2 a, Vec2 by) { return {a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x}; }

/// The direction of `a`, or `fallback` if it has none.
inline Vec2 Unit(Vec2 a, Vec2 fallback = {}) {
  const float length = Length(a);
  return length > 1e-6F ? Vec2{a.x / length, a.y / length} : fallback;
}

/// Moves `from` toward `to` by no more than `most`.
inline Vec2 Approach(Vec2 from, Vec2 to, float most) {
  const float distance = Length(to - from);
  return distance <= most ? to : from + (to - from) * (most / distance);
}

/// The point between `a` and `b` that is nearest to `p`.
inline Vec2 NearestBetween(Vec2 a, Vec2 b, Vec2 p) {
  const float squared = LengthSquared(b - a);
  return squared > 0 ? a + (b - a) * std::clamp(Dot(p - a, b - a) / squared, 0.0F, 1.0F) : a;
}

/// An upright rectangle.
struct Box {
  Vec2 low;
  Vec2 high;

  bool operator==(const Box&) const = default;

  static Box Around(Vec2 centre, Vec2 half) { return {centre - half, centre + half}; }
  static Box Spanning(Vec2 a, Vec2 b) { return Box{a, a}.Including(b); }

  Vec2 Centre() const { return (low + high) * 0.5F; }
  Vec2 Size() const { return high - low; }
  Box Grown(Vec2 by) const { return {low - by, high + by}; }
  Box Moved(Vec2 by) const { return {low + by, high + by}; }
  Box Including(Vec2 p) const {
    return {{std::min(low.x, p.x), std::min(low.y, p.y)},
            {std::max(high.x, p.x), std::max(high.y, p.y)}};
  }
  /// All that it covers on its way along `travel`.
  Box Swept(Vec2 travel) const { return Including(low + travel).Including(high + travel); }

  Vec2 Clamp(Vec2 p) const {
    return {std::min(std::max(p.x, low.x), high.x), std::min(std::max(p.y, low.y), high.y)};
  }

  /// Edges count as inside.
  bool Contains(Vec2 p) const {
    return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y;
  }
  /// Boxes that only touch do not overlap.
  bool Overlaps(const Box& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }
};

/// Needs at least one point.
inline Box BoundsOf(std::span<const Vec2> points) {
  Box bounds{points[0], points[0]};
  for (const Vec2 point : points) bounds = bounds.Including(point);
  return bounds;
}

}  // namespace statecraft
