// Each brush is grown by half the body, which makes the body a point. The area is then cut into
// upright slabs, wherever a brush begins or ends or two sides cross. Within a slab no sides cross,
// so what is free is a few bands. A band that goes on between the same two sides is the same piece:
//
//   +---+-------+---+
//   |   |   2   |   |
//   | 0 +-------+ 3 |
//   |   |#######|   |
//   |   +-------+   |
//   |   |   1   |   |
//   +---+-------+---+

#include "server/paths/free_space.h"

#include <algorithm>
#include <array>

namespace statecraft {

namespace {

// Cuts nearer together than this are one.
constexpr double kThinnest = 1e-4;
// Every pair of lines may cross. Past this many slanted ones, a brush counts as its bounds.
constexpr size_t kMostSlants = 256;

struct Line {
  double at_zero = 0;
  double slope = 0;

  double At(double x) const { return at_zero + slope * x; }
  bool operator==(const Line&) const = default;
};

// What lies between two lines, across a slab.
struct Band {
  Line low;
  Line high;

  bool operator==(const Band&) const = default;
};

// A grown brush: what is above all of its floors and below all of its roofs.
struct Obstacle {
  Box bounds;
  std::vector<Line> floors;
  std::vector<Line> roofs;

  Band At(double x) const {
    const auto height = [x](const Line& line) { return line.At(x); };
    return {std::ranges::max(floors, {}, height), std::ranges::min(roofs, {}, height)};
  }
};

std::vector<Obstacle> Grow(std::span<const Brush* const> brushes, Vec2 half) {
  std::vector<Obstacle> obstacles;
  size_t slants = 0;
  for (const Brush* brush : brushes) {
    const Box bounds = brush->bounds.Grown(half);
    Obstacle& it = obstacles.emplace_back(Obstacle{bounds, {{bounds.low.y}}, {{bounds.high.y}}});
    slants += brush->slants().size();
    if (slants > kMostSlants) continue;
    for (const auto& [normal, point] : brush->slants()) {
      const double distance = double{normal.x} * point.x + double{normal.y} * point.y +
                              std::abs(normal.x) * half.x + std::abs(normal.y) * half.y;
      (normal.y > 0 ? it.roofs : it.floors)
          .push_back({distance / normal.y, -double{normal.x} / normal.y});
    }
  }
  return obstacles;
}

// Every x at which an obstacle begins or ends, or two lines cross.
std::vector<double> FindCuts(const Box& area, std::span<const Obstacle> obstacles) {
  std::vector<double> cuts = {area.low.x};
  const auto cut = [&](double x) {
    if (x > area.low.x && x < area.high.x - kThinnest) cuts.push_back(x);
  };
  std::vector<std::pair<Line, const Box*>> lines = {{{area.low.y}, &area}, {{area.high.y}, &area}};
  for (const Obstacle& it : obstacles) {
    cut(it.bounds.low.x);
    cut(it.bounds.high.x);
    for (const Line& line : it.floors) lines.emplace_back(line, &it.bounds);
    for (const Line& line : it.roofs) lines.emplace_back(line, &it.bounds);
  }
  for (const auto& [slant, its_bounds] : lines) {
    if (slant.slope == 0) continue;
    for (const auto& [line, bounds] : lines) {
      if (line.slope == slant.slope) continue;
      const double x = (line.at_zero - slant.at_zero) / (slant.slope - line.slope);
      const Vec2 at{static_cast<float>(x), static_cast<float>(line.At(x))};
      constexpr Vec2 kRounding{0.01F, 0.01F};
      if (bounds->Grown(kRounding).Contains(at) && its_bounds->Grown(kRounding).Contains(at))
        cut(x);
    }
  }
  std::ranges::sort(cuts);
  const auto repeats =
      std::ranges::unique(cuts, [](double a, double b) { return b - a < kThinnest; });
  cuts.erase(repeats.begin(), repeats.end());
  cuts.push_back(area.high.x);
  return cuts;
}

// From the bottom up.
std::vector<Band> FreeBands(const Box& area, std::span<const Obstacle> obstacles, double x) {
  std::vector<Band> taken;
  for (const Obstacle& it : obstacles) {
    if (x <= it.bounds.low.x || x >= it.bounds.high.x) continue;
    const Band band = it.At(x);
    if (band.low.At(x) < std::min<double>(band.high.At(x), area.high.y)) taken.push_back(band);
  }
  std::ranges::stable_sort(taken, {}, [x](const Band& band) { return band.low.At(x); });
  taken.push_back({{area.high.y}, {area.high.y}});
  std::vector<Band> free;
  Line floor{area.low.y};
  for (const Band& band : taken) {
    if (band.low.At(x) > floor.At(x)) free.push_back({floor, band.low});
    if (band.high.At(x) > floor.At(x)) floor = band.high;
  }
  return free;
}

Trapezoid::Side SideOf(const Band& band, double x) {
  const auto low = static_cast<float>(band.low.At(x));
  return {static_cast<float>(x), low, std::max(low, static_cast<float>(band.high.At(x)))};
}

}  // namespace

Vec2 Trapezoid::Nearest(Vec2 point) const {
  const float share = (point.x - left.x) / (right.x - left.x);
  if (share >= 0 && share <= 1 && point.y >= left.low + (right.low - left.low) * share &&
      point.y <= left.high + (right.high - left.high) * share) {
    return point;
  }
  const std::array<Vec2, 5> ring = {{{left.x, left.low},
                                     {right.x, right.low},
                                     {right.x, right.high},
                                     {left.x, left.high},
                                     {left.x, left.low}}};
  Vec2 nearest = ring[0];
  for (size_t i = 0; i + 1 < ring.size(); ++i) {
    const Vec2 at = NearestBetween(ring[i], ring[i + 1], point);
    if (LengthSquared(at - point) < LengthSquared(nearest - point)) nearest = at;
  }
  return nearest;
}

std::vector<Trapezoid> CutFreeSpace(const Box& area, std::span<const Brush* const> brushes,
                                    Vec2 half) {
  const std::vector<Obstacle> obstacles = Grow(brushes, half);
  const std::vector<double> cuts = FindCuts(area, obstacles);
  std::vector<Trapezoid> pieces;
  std::vector<Band> before;
  std::vector<size_t> pieces_before;
  for (size_t i = 0; i + 1 < cuts.size(); ++i) {
    std::vector<Band> bands = FreeBands(area, obstacles, (cuts[i] + cuts[i + 1]) / 2);
    std::vector<size_t> its_pieces;
    for (const Band& band : bands) {
      const auto same = std::ranges::find(before, band);
      its_pieces.push_back(same != before.end() ? pieces_before[same - before.begin()]
                                                : pieces.size());
      if (same == before.end()) pieces.push_back({SideOf(band, cuts[i])});
      pieces[its_pieces.back()].right = SideOf(band, cuts[i + 1]);
    }
    before = std::move(bands);
    pieces_before = std::move(its_pieces);
  }
  return pieces;
}

}  // namespace statecraft
