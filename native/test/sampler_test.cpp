#include "core/sampler.h"

#include <doctest/doctest.h>

#include <random>
#include <vector>

namespace flickmux {
namespace {

std::vector<Point> sample(const std::vector<Point>& stroke) {
  Sampler sampler;
  sampler.begin(stroke.front(), {});
  for (std::size_t i = 1; i + 1 < stroke.size(); ++i) {
    sampler.add(stroke[i]);
  }
  sampler.finish(stroke.back());
  return {sampler.points().begin(), sampler.points().end()};
}

std::vector<Point> line(int steps, double stepPx, double stepMs, double startMs = 0) {
  std::vector<Point> stroke;
  for (int i = 0; i <= steps; ++i) {
    stroke.push_back({i * stepPx, 0, startMs + i * stepMs});
  }
  return stroke;
}

TEST_CASE("the sampler keeps one point an interval, the press and the release") {
  const auto samples = sample(line(100, 5, 1));
  REQUIRE(samples.size() == 8);
  CHECK(samples[0].ms == 0);
  CHECK(samples[1].ms == 16);
  CHECK(samples[6].ms == 96);
  CHECK(samples[7].ms == 100);
}

TEST_CASE("the sampler measures jitter from the last point kept") {
  CHECK(sample(line(90, 1, 20)).size() == 31);
}

TEST_CASE("the sampler keeps every point of a stroke at its own rate, whatever the clock reads") {
  CHECK(sample(line(50, 5, 16, 1.7e12 + 0.1)).size() == 51);
  CHECK(sample(line(50, 5, 16, 0.3)).size() == 51);
}

TEST_CASE("the sampler goes by distance while the clock stands still") {
  CHECK(sample(line(30, 1, 0)).size() == 11);
}

TEST_CASE("a full sampler still keeps the release") {
  const auto samples = sample(line(kMaxStrokePoints + 50, 5, 16));
  CHECK(samples.size() == kMaxStrokePoints);
  CHECK(samples.back().x == 5.0 * (kMaxStrokePoints + 50));
}

TEST_CASE("sampling a sampled stroke changes nothing") {
  std::minstd_rand random;
  const auto upTo = [&random](unsigned most) { return static_cast<double>(random() % (most + 1)); };
  for (unsigned round = 0; round < 500; ++round) {
    std::vector<Point> stroke{{0, 0, upTo(1000) / 7}};
    for (int i = 0; i < 60; ++i) {
      const Point last = stroke.back();
      stroke.push_back({last.x + upTo(6) - 3, last.y + upTo(6) - 3, last.ms + upTo(round % 30)});
    }
    const auto once = sample(stroke);
    const auto twice = sample(once);
    REQUIRE(twice.size() == once.size());
  }
}

}  // namespace
}  // namespace flickmux
