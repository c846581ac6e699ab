#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace flickmux {

inline constexpr std::size_t kFeatures = 12;
using Features = std::array<float, kFeatures>;

// What a matcher measured about one stroke and one gesture. Unused features are zero.
struct Evidence {
  Features features{};
  // A fixed rule, such as toleranceDeg, refuses the stroke whatever the features say.
  bool ruledOut = false;
};

// Strictness moves the threshold this far from zero, either way.
inline constexpr float kStrictnessReach = 3;

// Turns evidence into log-odds that are zero at the shipped threshold. That shared scale is what
// lets gestures of different kinds compete.
struct Model {
  float bias;
  Features weights;

  float weigh(const Evidence& evidence) const {
    float odds = bias;
    for (std::size_t i = 0; i < kFeatures; ++i) {
      odds += weights[i] * evidence.features[i];
    }
    if (!evidence.ruledOut) return odds;
    // Below the threshold at every strictness.
    return std::min(odds, 0.0F) - 2 * kStrictnessReach;
  }
};

}  // namespace flickmux
