#include "core/validation.h"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "core/sampler.h"

namespace flickmux {
namespace {

[[noreturn]] void refusePoint(std::size_t index, const char* fault) {
  throw std::invalid_argument("point " + std::to_string(index + 1) + " of the stroke " + fault);
}

}  // namespace

void checkStroke(Stroke stroke) {
  if (stroke.size() > kMaxStrokePoints) {
    throw std::invalid_argument("the stroke has " + std::to_string(stroke.size()) +
                                " points; the limit is " + std::to_string(kMaxStrokePoints));
  }
  double previousMs = std::numeric_limits<double>::lowest();
  for (std::size_t i = 0; i < stroke.size(); ++i) {
    const auto [x, y, ms] = stroke[i];
    const bool inRange = std::abs(x) <= kMaxCoordinate && std::abs(y) <= kMaxCoordinate;
    if (inRange && ms >= previousMs && std::isfinite(ms)) {
      previousMs = ms;
    } else if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(ms)) {
      refusePoint(i, "is NaN or infinite; x, y and ms must be finite numbers");
    } else if (!inRange) {
      refusePoint(i, "is too far out; the limit for x and y is 1e9 either way");
    } else {
      refusePoint(i, "goes backwards in time; give the points in the order they were drawn");
    }
  }
}

void checkName(std::string_view name) {
  const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == name.npos;
  if (name.empty() || name.size() > kMaxNameLength || !plain) {
    throw std::invalid_argument("a gesture's name must be 1 to " + std::to_string(kMaxNameLength) +
                                " characters from a-z, 0-9, _ and -");
  }
}

void checkRange(std::string_view setting, double value, int least, int most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument(std::string(setting) + " must be a number from " +
                              std::to_string(least) + " to " + std::to_string(most));
}

}  // namespace flickmux
