#pragma once

#include <windows.h>

#include <vector>

#include "core/input.h"

// Input that flickmux makes. It is tagged, so that the hook can tell it from that of remote
// desktops, tablets and accessibility tools, which is injected too.
namespace flickmux::windows {

inline constexpr ULONG_PTR kOwnInput = 0x666c6b78;

INPUT moveTo(POINT point);
// A press or release of a logical button. It also moves the pointer there.
INPUT buttonAt(POINT point, Button button, bool down);
// `delta` is in 120ths of a notch, up or to the right.
INPUT wheelAt(POINT point, bool sideways, int delta);
INPUT keyEvent(int key, bool down, HKL layout = nullptr);

// Alt opens the menu bar, and the Windows key the Start menu, when it is released with nothing
// pressed meanwhile. This presses a key that means nothing.
std::vector<INPUT> maskModifiers();

// Windows lets no other input come between them. False if it refused some.
bool inject(std::vector<INPUT> inputs);

}  // namespace flickmux::windows
