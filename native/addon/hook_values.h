#pragma once

#include <napi.h>

#include "hook/pipeline.h"

namespace flickmux {

// From a WindowRule of bindings/hook.ts. Throws on one that would match every window.
WindowRule toRule(Napi::Value value);

// From HookSettings and a Recognizer, which is copied. Throws on a missing or senseless setting.
Configuration toConfiguration(Napi::Value settings, Napi::Value recognizer);

// To a HookEvent of bindings/hook.ts.
Napi::Object fromReport(Napi::Env env, const Report& report);

}  // namespace flickmux
