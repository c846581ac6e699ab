#pragma once

#include <napi.h>

namespace flickmux {

// Each of these is defined only on the systems that have it.
void defineProcessCalls(Napi::Object exports);

}  // namespace flickmux
