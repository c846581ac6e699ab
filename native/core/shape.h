#pragma once

#include <array>

#include "core/outline.h"

namespace flickmux {

// Per segment: x and y of its middle, centred and scaled, then x and y of its unit direction.
inline constexpr int kChannels = 4;
inline constexpr int kShapeSize = kSegments * kChannels;

// What the kernel compares. The cost of a pair of segments is their squared distance.
struct Shape {
  std::array<float, kShapeSize> values;

  Vec position(int segment) const { return at(segment * kChannels); }
  Vec direction(int segment) const { return at(segment * kChannels + 2); }

 private:
  Vec at(int index) const { return {values[index], values[index + 1]}; }
};

Shape describe(const Outline& outline);

}  // namespace flickmux
