#pragma once

#include <memory>

#include "output/keyboard.h"
#include "output/paste.h"
#include "output/surface.h"

namespace flickmux::windows {

std::unique_ptr<Surface> openSurface();
std::unique_ptr<Keyboard> openKeyboard();
std::unique_ptr<Desktop> openDesktop();
// It must be used and destroyed on the thread that opened it.
std::unique_ptr<Clipboard> openClipboard();

}  // namespace flickmux::windows
