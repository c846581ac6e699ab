#pragma once

#include "core/evidence.h"
#include "core/outline.h"

namespace flickmux {

// Measures how far the outline is from one turn of an ellipse, either way and from any start.
Evidence circleEvidence(const Outline& outline);

}  // namespace flickmux
