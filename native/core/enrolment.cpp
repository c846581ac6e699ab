#include "core/enrolment.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>

namespace flickmux {
namespace {

// Samples farther apart than this are different ways to draw the gesture. They are not averaged,
// and do not loosen it further.
constexpr float kAgreement = 0.4F;
// Samples closer than this, such as one given twice, do not tighten it further.
constexpr float kLeastSpread = 0.02F;

Batch batchOf(const Shape& shape) {
  Batch batch;
  batch.fill(&shape);
  return batch;
}

// Gesture path stochastic resampling (Taranta, Maghoumi, Pittman and LaViola, UIST 2016): cut the
// path at uneven steps, drop a few of the cuts, and give every piece the same length.
Shape distort(const Outline& outline, std::minstd_rand& random) {
  constexpr int kDropped = 2;
  // The standard distributions differ between libraries; the engine does not.
  const auto uniform = [&random] { return static_cast<float>(random() % 4096) / 4096; };
  std::vector<float> cuts{0};
  while (cuts.size() < kSegments + 1 + kDropped) {
    cuts.push_back(cuts.back() + 1 + 1.73F * uniform());
  }
  const float scale = kSegments / cuts.back();
  for (int i = 0; i < kDropped; ++i) {
    cuts.erase(cuts.begin() + static_cast<std::ptrdiff_t>(random() % cuts.size()));
  }
  const auto pointAt = [&](float cut) {
    const int segment = std::min(static_cast<int>(cut * scale), kSegments - 1);
    const float share = cut * scale - static_cast<float>(segment);
    return outline[segment] + (outline[segment + 1] - outline[segment]) * share;
  };

  Outline distorted{};
  for (int i = 0; i < kSegments; ++i) {
    const Vec piece = pointAt(cuts[i + 1]) - pointAt(cuts[i]);
    distorted[i + 1] = distorted[i] + piece * (1 / (kSegments * norm(piece) + 1e-9F));
  }
  return describe(distorted);
}

float fragilityOf(const Outline& outline, const Kernel& kernel) {
  constexpr int kBatches = 4;
  const Shape shape = describe(outline);
  std::minstd_rand random;
  float sum = 0;
  for (int round = 0; round < kBatches; ++round) {
    std::array<Shape, kLanes> copies;
    Batch batch;
    for (int lane = 0; lane < kLanes; ++lane) {
      copies[lane] = distort(outline, random);
      batch[lane] = &copies[lane];
    }
    Warping warping;
    kernel.warp(shape, batch, warping);
    for (int lane = 0; lane < kLanes; ++lane) {
      sum += std::log(warping.distance(lane) + 0.01F);
    }
  }
  return sum / (kBatches * kLanes);
}

float curvinessOf(const Shape& shape) {
  float sum = 0;
  for (int i = 1; i + 1 < kSegments; ++i) {
    sum += norm(shape.direction(i + 1) - shape.direction(i - 1));
  }
  return std::log(sum / kSegments + 0.05F);
}

// For each sample, the sum of its distances to the others.
std::vector<float> isolationOf(std::span<const Template> samples, const Kernel& kernel) {
  std::vector<float> isolation(samples.size());
  for (std::size_t a = 0; a < samples.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      Warping warping;
      kernel.warp(samples[a].shape, batchOf(samples[b].shape), warping);
      const float distance = std::clamp(warping.distance(0), kLeastSpread, kAgreement);
      isolation[a] += distance;
      isolation[b] += distance;
    }
  }
  return isolation;
}

// Averages the segments that align with each segment of the most central sample.
std::optional<Shape> average(const Shape& central, std::span<const Template> samples,
                             const Kernel& kernel) {
  Shape sum{};
  std::array<float, kSegments> counts{};
  int agreeing = 0;
  for (const Template& sample : samples) {
    Warping warping;
    kernel.warp(central, batchOf(sample.shape), warping);
    if (warping.distance(0) > kAgreement) continue;
    ++agreeing;
    const Alignment alignment(warping, 0);
    for (const auto [i, j] : alignment.pairs()) {
      counts[i] += 1;
      for (int c = 0; c < kChannels; ++c) {
        sum.values[i * kChannels + c] += sample.shape.values[j * kChannels + c];
      }
    }
  }
  if (agreeing < 2) return std::nullopt;
  for (int i = 0; i < kShapeSize; ++i) {
    sum.values[i] /= counts[i / kChannels];
  }
  return sum;
}

}  // namespace

std::vector<Template> enrol(std::span<const Outline> samples, const Kernel& kernel) {
  const auto count = static_cast<float>(samples.size());
  std::vector<Template> templates;
  float fragility = 0;
  for (const Outline& sample : samples) {
    templates.push_back({.shape = describe(sample)});
    fragility += fragilityOf(sample, kernel) / count;
  }

  float spread = 0;
  if (samples.size() > 1) {
    const std::vector<float> isolation = isolationOf(templates, kernel);
    const float total = std::accumulate(isolation.begin(), isolation.end(), 0.0F);
    spread = std::log(total / (count * (count - 1)));
    const auto central = std::ranges::min_element(isolation) - isolation.begin();
    if (const auto shape = average(templates[central].shape, templates, kernel)) {
      templates.push_back({.shape = *shape});
    }
  }

  for (Template& each : templates) {
    each.fragility = fragility;
    each.curviness = curvinessOf(each.shape);
    each.spread = spread;
    each.hasSiblings = samples.size() > 1;
  }
  return templates;
}

Evidence recordedEvidence(const Template& recorded, Difference difference) {
  return {{
      std::log(difference.direction + 0.03F),
      std::log(difference.residual + 0.005F),
      recorded.fragility,
      recorded.curviness,
      recorded.spread,
      recorded.hasSiblings ? 1.0F : 0.0F,
  }};
}

}  // namespace flickmux
