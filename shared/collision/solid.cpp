#include "shared/collision/solid.h"

#include <map>

namespace statecraft {
namespace {

// Points closer than this are one, and a point this near a line is on it.
constexpr double kSame = 0.002;

// Twice the area of the triangle; positive if it turns left.
double Turn(Vec2 a, Vec2 b, Vec2 c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

bool Flat(Vec2 a, Vec2 b, Vec2 c) {
  return std::abs(Turn(a, b, c)) <= kSame * std::max({Length(c - a), Length(b - a), Length(c - b)});
}

void DropFlatCorners(std::vector<Vec2>& ring) {
  for (size_t i = 0, kept = 0; ring.size() >= 3 && kept < ring.size(); i %= ring.size()) {
    const size_t n = ring.size();
    if (Flat(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n])) {
      ring.erase(ring.begin() + static_cast<ptrdiff_t>(i));
      kept = 0;
    } else {
      ++i;
      ++kept;
    }
  }
}

bool SidesCross(std::span<const Vec2> ring) {
  const auto apart = [](Vec2 a, Vec2 b, Vec2 p, Vec2 q) {
    return Turn(a, b, p) * Turn(a, b, q) < 0 && !Flat(a, b, p) && !Flat(a, b, q);
  };
  for (size_t i = 0; i + 2 < ring.size(); ++i) {
    for (size_t j = i + 2; j < ring.size(); ++j) {
      const Vec2 end = ring[(j + 1) % ring.size()];
      if (apart(ring[i], ring[i + 1], ring[j], end) && apart(ring[j], end, ring[i], ring[i + 1]))
        return true;
    }
  }
  return false;
}

// Whether the corner at `i` can be cut off: it is convex, and no other is in its triangle.
bool IsEar(std::span<const Vec2> ring, size_t i) {
  const Vec2 a = ring[(i + ring.size() - 1) % ring.size()];
  const Vec2 b = ring[i];
  const Vec2 c = ring[(i + 1) % ring.size()];
  return Turn(a, b, c) > 0 && std::ranges::none_of(ring, [&](Vec2 p) {
           return p != a && p != b && p != c && Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 &&
                  Turn(c, a, p) >= 0;
         });
}

bool IsConvex(std::span<const Vec2> ring) {
  for (size_t i = 0; i < ring.size(); ++i) {
    if (Turn(ring[i], ring[(i + 1) % ring.size()], ring[(i + 2) % ring.size()]) <= 0) return false;
  }
  return true;
}

}  // namespace

Outlines SplitLine(std::span<const Vec2> points) {
  Outlines lines;
  for (size_t from = 0, to = 1; to < points.size(); ++to) {
    if (Length(points[to] - points[from]) <= kSame) continue;
    lines.push_back({points[from], points[to]});
    from = to;
  }
  return lines;
}

std::optional<Outlines> SplitPolygon(std::span<const Vec2> corners) {
  std::vector<Vec2> ring(corners.begin(), corners.end());
  DropFlatCorners(ring);
  if (ring.size() < 3) return SplitLine(corners);
  if (SidesCross(ring)) return std::nullopt;
  double area = 0;
  for (size_t i = 1; i + 1 < ring.size(); ++i) area += Turn(ring[0], ring[i], ring[i + 1]);
  if (area < 0) std::ranges::reverse(ring);

  Outlines pieces;
  for (size_t i = 0; ring.size() >= 3 && (ring.size() > Solid::kMostCorners || !IsConvex(ring));) {
    const size_t n = ring.size();
    size_t tried = 0;
    for (; tried < n && !IsEar(ring, i % n); ++tried) ++i;
    if (tried == n) return std::nullopt;
    i %= n;
    pieces.push_back({ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]});
    ring.erase(ring.begin() + static_cast<ptrdiff_t>(i++));
    DropFlatCorners(ring);
  }
  if (ring.size() >= 3) pieces.push_back(std::move(ring));
  return pieces;
}

std::vector<Box> MergeCells(std::span<const uint8_t> cells, int width, int height) {
  std::vector<Box> boxes;
  // Runs go across first, so that floors are long. A run extends an equal one in the row above.
  std::map<std::pair<int, int>, size_t> above;
  for (int row = 0; row < height; ++row) {
    const std::span<const uint8_t> line = cells.subspan(static_cast<size_t>(row) * width, width);
    const auto bottom = static_cast<float>(height - row - 1);
    std::map<std::pair<int, int>, size_t> here;
    for (int x = 0; x < width; ++x) {
      const int start = x;
      while (x < width && line[x] != 0) ++x;
      if (x == start) continue;
      const auto same = above.find({start, x});
      const size_t index = same == above.end() ? boxes.size() : same->second;
      if (index == boxes.size()) {
        boxes.push_back({{static_cast<float>(start), bottom}, {static_cast<float>(x), bottom + 1}});
      }
      boxes[index].low.y = bottom;
      here[{start, x}] = index;
    }
    above = std::move(here);
  }
  return boxes;
}

}  // namespace statecraft
