#include "core/sampler.h"

namespace flickmux {

Sampler::Sampler() { points_.reserve(kMaxStrokePoints); }

void Sampler::begin(Point press, Sampling sampling) {
  gate_ = SampleGate(press, sampling);
  points_.clear();
  points_.push_back(press);
}

bool Sampler::add(Point point) {
  if (points_.size() >= kMaxStrokePoints - 1 || !gate_.admit(point)) return false;
  points_.push_back(point);
  return true;
}

void Sampler::finish(Point release) {
  if (points_.size() < kMaxStrokePoints && gate_.admitRelease(release)) points_.push_back(release);
}

}  // namespace flickmux
