#include "core/shape.h"

namespace flickmux {

Shape describe(const Outline& outline) {
  constexpr float kPositionWeight = 0.7F;
  constexpr float kTiny = 1e-9F;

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
  const float scale = kPositionWeight / (std::sqrt(spread / kSegments) + kTiny);

  Shape shape;
  for (int i = 0; i < kSegments; ++i) {
    const Vec step = outline[i + 1] - outline[i];
    const Vec direction = step * (1 / (norm(step) + kTiny));
    shape.values[i * kChannels + 0] = middles[i].x * scale;
    shape.values[i * kChannels + 1] = middles[i].y * scale;
    shape.values[i * kChannels + 2] = direction.x;
    shape.values[i * kChannels + 3] = direction.y;
  }
  return shape;
}

}  // namespace flickmux
