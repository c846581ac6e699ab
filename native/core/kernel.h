#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/shape.h"

#if defined(__x86_64__) || defined(_M_X64)
#define FLICKMUX_AVX2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FLICKMUX_NEON
#endif

namespace flickmux {

// The kernel works on eight templates at a time, one in each lane. Lanes never mix, so every path
// does the same operations in the same order and gives the same bits.
inline constexpr int kLanes = 8;

template <typename T>
struct alignas(32) PerLane : std::array<T, kLanes> {};

struct SketchBlock {
  std::array<PerLane<float>, kSketchSize> values;
  PerLane<std::uint32_t> indexes;
};

// A key is the bits of a distance with a template's index in place of the lowest, so that sorting
// keys carries the indexes along.
inline constexpr std::uint32_t kIndexMask = 0xffff;

// The smallest keys that each lane saw, smallest first.
inline constexpr int kKeysPerLane = 4;
using NearestKeys = std::array<PerLane<float>, kKeysPerLane>;

// Farther than any shape, and small enough that sums of it stay finite.
inline constexpr float kFar = 1e30F;

// Segment i of the stroke may pair with segments i - kWarp to i + kWarp of a template.
inline constexpr int kWarp = 7;

// The tables of dynamic time warping, by the stroke's segment and then by column(i, j).
struct Warping {
  using Row = std::array<PerLane<float>, 2 * kWarp + 2>;

  static constexpr int column(int i, int j) { return j - i + kWarp; }

  // The least cost of a path to a pair, and that of a path whose last step is diagonal.
  std::array<Row, kSegments> least;
  std::array<Row, kSegments> diagonal;

  // The mean cost of a pair along the best path.
  float distance(int lane) const { return least[kSegments - 1][kWarp][lane] / (2 * kSegments); }
};

using Batch = std::array<const Shape*, kLanes>;

struct Kernel {
  std::string_view name;
  void (*scan)(const Sketch& stroke, const SketchBlock* blocks, std::size_t count,
               NearestKeys& nearest);
  void (*warp)(const Shape& stroke, const Batch& templates, Warping& warping);
};

const Kernel& portableKernel();
// The best path that this processor runs.
const Kernel& fastestKernel();

}  // namespace flickmux
