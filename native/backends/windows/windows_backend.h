#pragma once

#include <memory>

#include "hook/backend.h"

namespace flickmux::windows {

// Hooks the mouse of the desktop that this process is on. Call it on the hook thread.
std::unique_ptr<Backend> openBackend(Pipeline& pipeline);

}  // namespace flickmux::windows
