#include "output/geometry.h"

#include <algorithm>
#include <cmath>

namespace flickmux {

double distanceToSegment(const Point& point, const Point& from, const Point& to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double projected = (point.x - from.x) * dx + (point.y - from.y) * dy;
  const double along = projected <= 0 ? 0 : std::min(1.0, projected / (dx * dx + dy * dy));
  return distance(point, {from.x + along * dx, from.y + along * dy, 0});
}

void addThickLine(std::vector<Rect>& rows, const Point& from, const Point& to, double radius) {
  const auto top = static_cast<int>(std::ceil(std::min(from.y, to.y) - radius));
  const auto bottom = static_cast<int>(std::floor(std::max(from.y, to.y) + radius));
  for (int y = top; y <= bottom; ++y) {
    const auto covers = [&](int x) {
      return distanceToSegment({static_cast<double>(x), static_cast<double>(y), 0}, from, to) <=
             radius;
    };
    // The shape is convex, so each row is one run around the segment's nearest point.
    const double along = from.y == to.y ? 0 : std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0);
    auto left = static_cast<int>(std::lround(std::lerp(from.x, to.x, along)));
    int right = left;
    if (!covers(left)) continue;
    while (covers(left - 1)) {
      --left;
    }
    while (covers(right + 1)) {
      ++right;
    }
    rows.push_back({left, y, right - left + 1, 1});
  }
}

}  // namespace flickmux
