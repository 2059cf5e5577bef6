#include "shared/base/geometry.h"

#include <numbers>

namespace statecraft {

Vec2 FromAngle(float radians) {
  constexpr double kQuarter = std::numbers::pi / 2;
  const double quarters = std::floor(radians / kQuarter + 0.5);
  const double rest = radians - quarters * kQuarter;
  // Taylor's series, to far more than a float holds within an eighth of a turn.
  double cosine = 1;
  double sine = 1;
  for (int n = 14; n > 0; n -= 2) {
    cosine = 1 - cosine * rest * rest / (n * (n - 1));
    sine = 1 - sine * rest * rest / (n * (n + 1));
  }
  const Vec2 way{static_cast<float>(cosine), static_cast<float>(sine * rest)};
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  const Vec2 turned = quadrant == 1 || quadrant == 3 ? Vec2{-way.y, way.x} : way;
  return quadrant >= 2 ? -turned : turned;
}

}  // namespace statecraft
