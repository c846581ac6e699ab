#pragma once

#include "backends/x11/output/selection.h"

namespace flickmux::x11 {

// The clipboard's formats, without those that would take the total past 16 MiB. Throws, with a
// message for the user, if that leaves none, or if the owner does not answer.
Formats readClipboard(const Screen& screen);

}  // namespace flickmux::x11
