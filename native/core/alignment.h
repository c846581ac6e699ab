#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/kernel.h"

namespace flickmux {

// The pairs of segments along the best warping path of one lane, last pair first.
class Alignment {
 public:
  struct Pair {
    int stroke;
    int other;
  };

  Alignment(const Warping& warping, int lane);

  std::span<const Pair> pairs() const { return {pairs_.data(), size_}; }

 private:
  std::array<Pair, std::size_t{2} * kSegments> pairs_;
  std::size_t size_ = 0;
};

// How two aligned shapes differ. Both are means over the pairs.
struct Difference {
  // The distance between directions. It is not squared, so one slip does not outweigh the rest.
  float direction;
  // The cost that is left after the best stretch, slant and turn of the whole template. Hands
  // vary those freely, while a different gesture differs in other ways.
  float residual;
};

Difference compare(const Shape& stroke, const Shape& other, const Alignment& alignment);

}  // namespace flickmux
