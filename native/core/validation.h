#pragma once

#include <cstddef>
#include <string_view>

#include "core/stroke.h"

namespace flickmux {

inline constexpr std::size_t kMaxGestures = 4096;
inline constexpr std::size_t kMaxSamples = 10;
inline constexpr std::size_t kMaxLegs = 8;
inline constexpr std::size_t kMaxNameLength = 64;
inline constexpr double kMaxCoordinate = 1e9;

// Each throws std::invalid_argument with a message for the user.
void checkStroke(Stroke stroke);
void checkName(std::string_view name);
void checkRange(std::string_view setting, double value, int least, int most);

}  // namespace flickmux
