#pragma once

#include <memory>

#include "output/font.h"

namespace flickmux::x11 {

// The fonts that fontconfig chooses, drawn by FreeType. Throws if either of them is missing.
std::unique_ptr<Font> loadSystemFont();

}  // namespace flickmux::x11
