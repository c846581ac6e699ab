#include "core/kernel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "core/alignment.h"
#include "random_strokes.h"

namespace flickmux {
namespace {

Shape randomShape(std::minstd_rand& random) {
  Outline outline;
  REQUIRE(traceOutline(randomStroke(random, 2 + random() % 12), {}, outline));
  return describe(outline);
}

struct RandomBatch {
  explicit RandomBatch(std::minstd_rand& random) {
    for (int lane = 0; lane < kLanes; ++lane) {
      shapes[lane] = randomShape(random);
      batch[lane] = &shapes[lane];
    }
  }

  std::array<Shape, kLanes> shapes{};
  Batch batch{};
};

double pairCost(const Shape& a, int i, const Shape& b, int j) {
  const Vec position = a.position(i) - b.position(j);
  const Vec direction = a.direction(i) - b.direction(j);
  return dot(position, position) + dot(direction, direction);
}

// Sakoe and Chiba's symmetric recurrence with slope constraint P = 1, as the textbook has it.
double plainWarp(const Shape& a, const Shape& b) {
  std::array<std::array<double, kSegments>, kSegments> table{};
  const auto inBand = [](int i, int j) { return i >= 0 && j >= 0 && std::abs(i - j) <= kWarp; };
  const auto cost = [&](int i, int j) { return inBand(i, j) ? pairCost(a, i, b, j) : kFar; };
  const auto least = [&](int i, int j) {
    if (i == -1 && j == -1) return 0.0;
    return inBand(i, j) ? table[i][j] : kFar;
  };
  for (int i = 0; i < kSegments; ++i) {
    for (int j = 0; j < kSegments; ++j) {
      table[i][j] = cost(i, j) + std::min({least(i - 1, j - 1) + cost(i, j),
                                           least(i - 1, j - 2) + 2 * cost(i, j - 1),
                                           least(i - 2, j - 1) + 2 * cost(i - 1, j)});
    }
  }
  return table.back().back() / (2 * kSegments);
}

TEST_CASE("every path warps as the textbook does, to the same bits") {
  MESSAGE("fastest path: ", std::string(fastestKernel().name));
  std::minstd_rand random;
  for (int round = 0; round < 200; ++round) {
    const Shape stroke = randomShape(random);
    const RandomBatch others(random);
    Warping fastest;
    Warping portable;
    fastestKernel().warp(stroke, others.batch, fastest);
    portableKernel().warp(stroke, others.batch, portable);
    for (int lane = 0; lane < kLanes; ++lane) {
      REQUIRE(fastest.distance(lane) == portable.distance(lane));
      REQUIRE(fastest.distance(lane) == doctest::Approx(plainWarp(stroke, others.shapes[lane])));
    }
  }
}

TEST_CASE("an alignment costs what the kernel said, whatever the tables held before") {
  std::minstd_rand random;
  for (int round = 0; round < 200; ++round) {
    const Shape stroke = randomShape(random);
    const RandomBatch others(random);
    // Zeros look like the cheapest way to go, so reading a cell that was never written shows.
    Warping warping{};
    fastestKernel().warp(stroke, others.batch, warping);
    for (int lane = 0; lane < kLanes; ++lane) {
      const Alignment alignment(warping, lane);
      Alignment::Pair previous{-1, -1};
      double sum = 0;
      for (auto pair = alignment.pairs().rbegin(); pair != alignment.pairs().rend(); ++pair) {
        REQUIRE(std::min(pair->stroke, pair->other) >= 0);
        const int steps = pair->stroke - previous.stroke + pair->other - previous.other;
        sum += steps * pairCost(stroke, pair->stroke, others.shapes[lane], pair->other);
        previous = *pair;
      }
      REQUIRE(sum / (2 * kSegments) == doctest::Approx(warping.distance(lane)));
    }
  }
}

TEST_CASE("every path scans to the same keys, with the nearest sketch first in its lane") {
  std::minstd_rand random;
  std::vector<Sketch> sketches;
  std::vector<SketchBlock> blocks(20);
  for (std::uint32_t index = 0; index < blocks.size() * kLanes; ++index) {
    sketches.push_back(sketch(randomShape(random)));
    for (int i = 0; i < kSketchSize; ++i) {
      blocks[index / kLanes].values[i][index % kLanes] = sketches.back()[i];
    }
    blocks[index / kLanes].indexes[index % kLanes] = index;
  }
  for (std::uint32_t index = 0; index < sketches.size(); ++index) {
    NearestKeys fastest;
    NearestKeys portable;
    fastestKernel().scan(sketches[index], blocks.data(), blocks.size(), fastest);
    portableKernel().scan(sketches[index], blocks.data(), blocks.size(), portable);
    REQUIRE(fastest == portable);
    REQUIRE((std::bit_cast<std::uint32_t>(fastest[0][index % kLanes]) & kIndexMask) == index);
  }
}

}  // namespace
}  // namespace flickmux
