#pragma once

#include <memory>
#include <string>

#include "hook/backend.h"

namespace flickmux::x11 {

std::unique_ptr<Backend> openBackend(const std::string& display, Pipeline& pipeline);

// Throws, with words for the user, unless the display accepts a connection.
void checkDisplay(const std::string& display);

}  // namespace flickmux::x11
