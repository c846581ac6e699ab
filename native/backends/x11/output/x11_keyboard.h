#pragma once

#include <memory>
#include <string>

#include "output/keyboard.h"

namespace flickmux::x11 {

// For one run of shortcuts: it reads the layout once.
std::unique_ptr<Keyboard> openKeyboard(const std::string& display);

}  // namespace flickmux::x11
