#pragma once

#include <memory>
#include <string>

#include "output/paste.h"

namespace flickmux::x11 {

std::unique_ptr<Desktop> openDesktop(const std::string& display);

}  // namespace flickmux::x11
