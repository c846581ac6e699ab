#pragma once

#include "backends/x11/output/screen.h"

namespace flickmux::x11 {

// Blocks until the focused application has dealt with the keys sent so far, as well as that can be
// told, or for 5 s at the most.
void awaitApplication(const Screen& screen);
// The same for an application that takes pings. False, at once, for any other.
bool pingApplication(const Screen& screen);

}  // namespace flickmux::x11
