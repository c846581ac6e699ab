#pragma once

#include <string_view>
#include <vector>

#include "core/evidence.h"
#include "core/outline.h"

namespace flickmux {

// A gesture written as directions: one unit vector along an axis for each leg.
using Legs = std::vector<Vec>;

// Reads "down-left". Throws std::invalid_argument with a message for the user.
Legs parseLegs(std::string_view directions);

// Cuts the outline into these legs and measures how badly they fit. A swipe is a single leg.
Evidence legsEvidence(const Outline& outline, const Legs& legs, float toleranceDeg);

}  // namespace flickmux
