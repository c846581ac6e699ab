#pragma once

#include <memory>
#include <string>

#include "output/paste.h"

namespace flickmux::x11 {

std::unique_ptr<Clipboard> openClipboard(const std::string& display);

}  // namespace flickmux::x11
