#pragma once

#include <napi.h>

namespace flickmux {

// The JavaScript function `pasteInto`. bindings/paste.ts types it.
Napi::Function definePasteInto(Napi::Env env);

}  // namespace flickmux
