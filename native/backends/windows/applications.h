#pragma once

#include <windows.h>

#include <optional>

#include "core/exclusions.h"

namespace flickmux::windows {

// Its class is the program's file name without ".exe", and its instance is the window class.
// No message is sent to the window, so a hung application cannot hold up the hook.
std::optional<Window> describe(HWND window);

// The top-level window that a click at this point would reach.
HWND windowAt(POINT point);

DWORD processOf(HWND window);

// Whether Windows would drop input that this process sends to the window, as it does when the
// application runs as administrator.
bool isOutOfReach(HWND window);

}  // namespace flickmux::windows
