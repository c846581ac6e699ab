#pragma once

#include <string>

#include "hook/pipeline.h"

namespace flickmux::x11 {

// Tells the pipeline of a back end that can only listen what the x11 back end would know at this
// press: the scale and the focused window. False if the press should be left alone, because it is
// on an excluded window or on a screen locker.
bool survey(const std::string& display, Pipeline& pipeline);

}  // namespace flickmux::x11
