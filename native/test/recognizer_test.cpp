#include "core/recognizer.h"

#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>
#include <new>
#include <string>

#include "random_strokes.h"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// Replaced for the whole test program, to count. GCC takes the inlined pair for a mismatch.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif
void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace flickmux {
namespace {

Recognizer withRandomGestures(int count, bool portable = false) {
  RecognizerOptions options;
  options.portable = portable;
  Recognizer recognizer(options);
  std::minstd_rand random;
  for (int i = 0; i < count; ++i) {
    const auto first = randomStroke(random, 5);
    auto second = first;
    second[2].x += 30;
    recognizer.add("gesture-" + std::to_string(i), std::array<Stroke, 2>{first, second});
  }
  return recognizer;
}

TEST_CASE("sampling and recognising allocate nothing") {
  const std::size_t atStart = allocations;
  const Recognizer recognizer = withRandomGestures(50);
  REQUIRE(allocations > atStart);
  Sampler sampler;
  std::minstd_rand random;
  for (const unsigned corners : {5, 1, 2, 50, 5000, 150'000}) {
    const auto stroke = randomStroke(random, corners);
    const std::size_t before = allocations;
    sampler.begin(stroke.front(), {});
    for (const Point& point : stroke) {
      sampler.add(point);
    }
    sampler.finish(stroke.back());
    const Match match = recognizer.recognize(sampler.points());
    const std::size_t after = allocations;
    CHECK(after == before);
    CHECK(match.nearest.empty() == (corners == 1));
  }
}

TEST_CASE("a copy outlives its original") {
  auto original = std::make_unique<Recognizer>(withRandomGestures(3));
  const Recognizer copy = *original;
  original.reset();
  std::minstd_rand random;
  const Match match = copy.recognize(randomStroke(random, 5));
  CHECK(match.accepted);
  CHECK(match.nearest == "gesture-0");
}

TEST_CASE("the portable path gives the same names and scores") {
  const Recognizer fastest = withRandomGestures(100);
  const Recognizer portable = withRandomGestures(100, true);
  std::minstd_rand random(7);
  for (unsigned round = 0; round < 1000; ++round) {
    const auto stroke = randomStroke(random, 2 + round % 9);
    REQUIRE(fastest.recognize(stroke).nearest == portable.recognize(stroke).nearest);
    REQUIRE(fastest.recognize(stroke).score == portable.recognize(stroke).score);
  }
}

TEST_CASE("an unchecked stroke with a coordinate that is no number is never accepted") {
  const Recognizer recognizer = withRandomGestures(3);
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity(), 1e30}) {
    const std::vector<Point> stroke{{0, 0, 0}, {bad, 0, 16}, {200, 0, 32}};
    CHECK_FALSE(recognizer.recognize(stroke).accepted);
  }
}

}  // namespace
}  // namespace flickmux
