#pragma once

#include <random>
#include <vector>

#include "core/stroke.h"

namespace flickmux {

// Straight lines between random corners, 16 ms apart.
inline std::vector<Point> randomStroke(std::minstd_rand& random, unsigned corners) {
  std::vector<Point> stroke;
  for (unsigned i = 0; i < corners; ++i) {
    const auto x = static_cast<double>(random() % 500);
    const auto y = static_cast<double>(random() % 500);
    stroke.push_back({x, y, 16.0 * i});
  }
  return stroke;
}

}  // namespace flickmux
