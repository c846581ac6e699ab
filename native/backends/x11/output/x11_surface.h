#pragma once

#include <memory>
#include <string>

#include "output/surface.h"

namespace flickmux::x11 {

// Throws, with a message for the user, if the display cannot be drawn on.
std::unique_ptr<Surface> openSurface(const std::string& display);

}  // namespace flickmux::x11
