#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/stroke.h"

namespace flickmux {

inline constexpr std::size_t kMaxStrokePoints = 100'000;

struct Sampling {
  double intervalMs = 16;
  double minStepPx = 3;
};

// Decides which points of a stroke are samples. It looks only at the press and at the last point
// that it admitted, so a stroke that has been through it passes a second time unchanged.
class SampleGate {
 public:
  SampleGate() = default;
  SampleGate(Point press, Sampling sampling)
      : sampling_(sampling), pressMs_(press.ms), last_(press), nextMs_(sampling.intervalMs) {}

  bool admit(const Point& point) {
    const double elapsed = point.ms - pressMs_;
    // While the clock stands still there are no intervals, and distance alone decides.
    if (elapsed != 0 && elapsed + kClockSlackMs < nextMs_) return false;
    const double dx = point.x - last_.x;
    const double dy = point.y - last_.y;
    const double step = dx * dx + dy * dy;
    if (step == 0 || step < sampling_.minStepPx * sampling_.minStepPx) return false;
    last_ = point;
    // Intervals count from the press. Counted from the last sample, a mouse that reports every
    // 15 ms would lose every other point.
    if (sampling_.intervalMs > 0) {
      // A cast, because std::floor is a library call on baseline x86-64.
      const double passed = std::min(1e15, (elapsed + kClockSlackMs) / sampling_.intervalMs);
      nextMs_ = static_cast<double>(static_cast<std::int64_t>(passed) + 1) * sampling_.intervalMs;
    }
    return true;
  }

  // The release counts whenever it comes, unless the pointer is still on the last sample.
  bool admitRelease(const Point& point) const { return point.x != last_.x || point.y != last_.y; }

 private:
  // Covers the rounding of fractional timestamps that lie exactly one interval apart.
  static constexpr double kClockSlackMs = 0.01;

  Sampling sampling_;
  double pressMs_ = 0;
  Point last_{};
  double nextMs_ = 0;
};

// Collects the samples of one stroke at a time, in storage that is reserved once.
class Sampler {
 public:
  Sampler();

  void begin(Point press, Sampling sampling);
  // True when the point was kept. A full sampler keeps only the release.
  bool add(Point point);
  void finish(Point release);

  Stroke points() const { return points_; }

 private:
  SampleGate gate_;
  std::vector<Point> points_;
};

}  // namespace flickmux
