#pragma once

// The kernel, written once over a type of eight floats. Each kernel_*.cpp supplies that type. All
// here is a template on it, so code built for one processor is never linked into another's path.

#include "core/kernel.h"

namespace flickmux {

template <typename Lanes>
inline Lanes squaredGap(Lanes a, const PerLane<float>& b) {
  const Lanes gap = a - Lanes::load(b);
  return gap * gap;
}

// The squared distance between one segment and a segment in each lane.
template <typename Lanes>
inline Lanes pairCost(Lanes x, Lanes y, Lanes dx, Lanes dy, const PerLane<float>* other) {
  return (squaredGap(x, other[0]) + squaredGap(y, other[1])) +
         (squaredGap(dx, other[2]) + squaredGap(dy, other[3]));
}

template <typename Lanes>
void scanSketches(const Sketch& stroke, const SketchBlock* blocks, std::size_t count,
                  NearestKeys& nearest) {
  for (PerLane<float>& keys : nearest) {
    Lanes::all(kFar).store(keys);
  }
  for (const SketchBlock* block = blocks; block != blocks + count; ++block) {
    // Starting from zero, the key of an exact match would be a denormal number.
    Lanes sum = Lanes::all(0.01F);
    for (int i = 0; i < kSketchSize; i += kChannels) {
      sum = sum + pairCost(Lanes::all(stroke[i]), Lanes::all(stroke[i + 1]),
                           Lanes::all(stroke[i + 2]), Lanes::all(stroke[i + 3]), &block->values[i]);
    }
    Lanes key = sum.keyed(block->indexes);
    for (PerLane<float>& keys : nearest) {
      const Lanes held = Lanes::load(keys);
      Lanes::lesser(held, key).store(keys);
      key = Lanes::greater(held, key);
    }
  }
}

// Every step along one shape alone follows a diagonal step, which holds the slope between 1/2 and
// 2. A diagonal step counts twice, so that all paths have the same total weight.
template <typename Lanes>
void warpShapes(const Shape& stroke, const Batch& templates, Warping& warping) {
  std::array<PerLane<float>, kShapeSize> columns;
  for (int i = 0; i < kShapeSize; i += kChannels) {
    Lanes::transpose(templates, i, &columns[i]);
  }

  const Lanes unreachable = Lanes::all(kFar);
  Warping::Row start;
  Warping::Row outside;
  for (std::size_t k = 0; k < start.size(); ++k) {
    Lanes::all(k == kWarp ? 0 : kFar).store(start[k]);
    unreachable.store(outside[k]);
  }

  for (int i = 0; i < kSegments; ++i) {
    const Warping::Row& leastAbove = i == 0 ? start : warping.least[i - 1];
    const Warping::Row& diagonalAbove = i == 0 ? outside : warping.diagonal[i - 1];
    Warping::Row& least = warping.least[i];
    Warping::Row& diagonal = warping.diagonal[i];
    const int first = i > kWarp ? i - kWarp : 0;
    const int last = i + kWarp < kSegments ? i + kWarp : kSegments - 1;
    // The next row reads one cell past each end of this one.
    unreachable.store(diagonal[Warping::column(i, last + 1)]);
    if (i < kWarp) unreachable.store(least[Warping::column(i, -1)]);

    const int at = i * kChannels;
    const Lanes x = Lanes::all(stroke.values[at]);
    const Lanes y = Lanes::all(stroke.values[at + 1]);
    const Lanes dx = Lanes::all(stroke.values[at + 2]);
    const Lanes dy = Lanes::all(stroke.values[at + 3]);
    Lanes diagonalLeft = unreachable;
    for (int j = first; j <= last; ++j) {
      const int k = Warping::column(i, j);
      const int other = j * kChannels;
      const Lanes cost = pairCost(x, y, dx, dy, &columns[other]);
      const Lanes across = Lanes::load(leastAbove[k]) + (cost + cost);
      const Lanes along = Lanes::lesser(diagonalLeft, Lanes::load(diagonalAbove[k + 1])) + cost;
      across.store(diagonal[k]);
      Lanes::lesser(across, along).store(least[k]);
      diagonalLeft = across;
    }
  }
}

}  // namespace flickmux
