#include "core/outline.h"

#include <algorithm>
#include <cmath>

namespace flickmux {
namespace {

// The samples of a stroke, on the stack. A very long stroke is thinned evenly to fit, which costs
// nothing that 32 segments could show.
class Polyline {
 public:
  void add(Vec point) {
    if ((seen_++ & skipMask_) != 0) return;
    points_[size_++] = point;
    if (size_ == kCapacity) thin();
  }

  void end(Vec point) { points_[size_++] = point; }

  bool resample(Outline& outline) const {
    std::array<float, kCapacity> along;
    float length = 0;
    along[0] = 0;
    for (std::size_t i = 1; i < size_; ++i) {
      length += norm(points_[i] - points_[i - 1]);
      along[i] = length;
    }
    if (!std::isnormal(length)) return false;

    // For each outline point, the last sample before it. A search would mispredict at every step.
    const float scale = 1 / length;
    std::array<std::size_t, kSegments + 2> before{};
    for (std::size_t i = 1; i + 1 < size_; ++i) {
      before[static_cast<int>(along[i] / length * kSegments) + 1] = i;
    }
    std::size_t from = 0;
    outline[0] = {0, 0};
    for (int i = 1; i < kSegments; ++i) {
      from = std::max(from, before[i]);
      const float target = length * (static_cast<float>(i) / kSegments);
      const float share = (target - along[from]) / (along[from + 1] - along[from]);
      outline[i] = (points_[from] + (points_[from + 1] - points_[from]) * share) * scale;
    }
    outline[kSegments] = points_[size_ - 1] * scale;
    return true;
  }

 private:
  static constexpr std::size_t kCapacity = 1024;

  void thin() {
    size_ /= 2;
    for (std::size_t i = 1; i < size_; ++i) {
      points_[i] = points_[2 * i];
    }
    skipMask_ = skipMask_ * 2 + 1;
  }

  std::array<Vec, kCapacity> points_;
  std::size_t size_ = 0;
  std::size_t seen_ = 0;
  std::size_t skipMask_ = 0;
};

}  // namespace

bool traceOutline(Stroke stroke, Sampling sampling, Outline& outline) {
  if (stroke.size() < 2) return false;
  const Point press = stroke.front();
  const auto fromPress = [&press](const Point& point) {
    return Vec{static_cast<float>(point.x - press.x), static_cast<float>(point.y - press.y)};
  };

  SampleGate gate(press, sampling);
  Polyline polyline;
  polyline.add({0, 0});
  for (const Point& point : stroke.subspan(1, stroke.size() - 2)) {
    if (gate.admit(point)) polyline.add(fromPress(point));
  }
  if (gate.admitRelease(stroke.back())) polyline.end(fromPress(stroke.back()));
  return polyline.resample(outline);
}

}  // namespace flickmux
