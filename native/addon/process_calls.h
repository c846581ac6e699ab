#pragma once

#include <napi.h>

namespace flickmux {

// Defines nothing on Windows, where a process cannot become another program.
void defineProcessCalls(Napi::Object exports);

}  // namespace flickmux
