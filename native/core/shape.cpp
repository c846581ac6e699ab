#include "core/shape.h"

#include <algorithm>

namespace flickmux {
namespace {

// Hands slip as they land and lift, so the directions of the outermost segments count for less.
constexpr std::array<float, kSegments> kDirectionWeights = [] {
  std::array<float, kSegments> weights{};
  for (int i = 0; i < kSegments; ++i) {
    const int fromEnd = std::min(i, kSegments - 1 - i);
    weights[i] = std::min(1.0F, 0.1F + 0.4F * static_cast<float>(fromEnd));
  }
  return weights;
}();

}  // namespace

Shape describe(const Outline& outline) {
  std::array<Vec, kSegments> middles;
  Vec centre{0, 0};
  for (int i = 0; i < kSegments; ++i) {
    middles[i] = (outline[i] + outline[i + 1]) * 0.5F;
    centre = centre + middles[i];
  }
  centre = centre * (1.0F / kSegments);
  float spread = 0;
  for (Vec& middle : middles) {
    middle = middle - centre;
    spread += dot(middle, middle);
  }
  // A stroke that goes to and fro can put every middle on one spot.
  const float scale = 1 / std::max(std::sqrt(spread / kSegments), 1e-3F);

  Shape shape;
  for (int i = 0; i < kSegments; ++i) {
    // Not made a unit vector: a segment that cuts a corner is short, and its direction unsure.
    const Vec direction = (outline[i + 1] - outline[i]) * (kSegments * kDirectionWeights[i]);
    shape.values[i * kChannels + 0] = middles[i].x * scale;
    shape.values[i * kChannels + 1] = middles[i].y * scale;
    shape.values[i * kChannels + 2] = direction.x;
    shape.values[i * kChannels + 3] = direction.y;
  }
  return shape;
}

Sketch sketch(const Shape& shape) {
  constexpr int kRun = kShapeSize / kSketchSize;
  Sketch result{};
  for (int run = 0; run < kSegments / kRun; ++run) {
    for (int i = run * kRun; i < (run + 1) * kRun; ++i) {
      for (int channel = 0; channel < kChannels; ++channel) {
        result[run * kChannels + channel] += shape.values[i * kChannels + channel] / kRun;
      }
    }
  }
  return result;
}

}  // namespace flickmux
