#pragma once

#include <cmath>
#include <span>

namespace flickmux {

// Screen coordinates, y down. Laid out as the x, y, ms triples that JavaScript passes.
struct Point {
  double x;
  double y;
  double ms;
};

using Stroke = std::span<const Point>;

inline double distance(const Point& a, const Point& b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  return std::sqrt(dx * dx + dy * dy);
}

double pathLength(Stroke stroke);

}  // namespace flickmux
