#pragma once

#include <memory>

#include "hook/backend.h"

namespace flickmux::evdev {

// Throws, with the reason for each pointer, unless there is a mouse that it can take.
std::unique_ptr<Backend> openBackend(Pipeline& pipeline);

}  // namespace flickmux::evdev
