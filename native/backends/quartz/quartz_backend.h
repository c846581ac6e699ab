#pragma once

#include <memory>

#include "hook/backend.h"

namespace flickmux::quartz {

// Throws unless this is macOS, and Accessibility is allowed.
std::unique_ptr<Backend> openBackend(Pipeline& pipeline);

}  // namespace flickmux::quartz
