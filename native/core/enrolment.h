#pragma once

#include <span>
#include <vector>

#include "core/alignment.h"
#include "core/evidence.h"
#include "core/kernel.h"

namespace flickmux {

// A shape to match against, and what is known of how much its gesture varies.
struct Template {
  Shape shape;
  // The log of the samples' distance from distorted copies of themselves.
  float fragility = 0;
  // The log of how sharply the shape turns, on average.
  float curviness = 0;
  // The log of the samples' distance from each other; zero for a single sample.
  float spread = 0;
  bool hasSiblings = false;
};

// A template for each sample, and one for their average when some agree.
std::vector<Template> enrol(std::span<const Outline> samples, const Kernel& kernel);

Evidence recordedEvidence(const Template& recorded, Difference difference);

}  // namespace flickmux
