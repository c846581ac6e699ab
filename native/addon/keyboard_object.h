#pragma once

#include <napi.h>

namespace flickmux {

// The JavaScript function `sendKeys`. bindings/keyboard.ts types it.
Napi::Function defineSendKeys(Napi::Env env);

}  // namespace flickmux
