#pragma once

#include <array>

#include "core/outline.h"

namespace flickmux {

// Per segment: x and y of its middle, centred and scaled, then x and y of its direction.
inline constexpr int kChannels = 4;
inline constexpr int kShapeSize = kSegments * kChannels;

// A shape averaged over runs of four segments, which is enough to draw up a shortlist.
inline constexpr int kSketchSize = kShapeSize / 4;
using Sketch = std::array<float, kSketchSize>;

// What the kernel compares. The cost of a pair of segments is their squared distance.
struct Shape {
  std::array<float, kShapeSize> values;

  Vec position(int segment) const { return at(segment * kChannels); }
  Vec direction(int segment) const { return at(segment * kChannels + 2); }

 private:
  Vec at(int index) const { return {values[index], values[index + 1]}; }
};

Shape describe(const Outline& outline);
Sketch sketch(const Shape& shape);

}  // namespace flickmux
