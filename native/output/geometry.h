#pragma once

#include <vector>

#include "core/stroke.h"

namespace flickmux {

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool contains(const Point& point) const {
    return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
  }
  Rect grown(int margin) const {
    return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
  }
  bool operator==(const Rect&) const = default;
};

double distanceToSegment(const Point& point, const Point& from, const Point& to);

// Appends the pixels within `radius` of the segment, as one rectangle for each row.
void addThickLine(std::vector<Rect>& rows, const Point& from, const Point& to, double radius);

}  // namespace flickmux
