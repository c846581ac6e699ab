#pragma once

#include <napi.h>

#include <optional>
#include <span>
#include <string>

#include "hook/pipeline.h"

namespace flickmux {

// From a WindowRule of bindings/mouse-hook.ts. Throws on one that would match every window.
// The place of a name in its list. Throws, naming `key`, if it is not there.
std::size_t toIndex(Napi::Value value, std::span<const char* const> names, const std::string& key);
Napi::Value fromWindow(Napi::Env env, const std::optional<Window>& window);
WindowRule toRule(Napi::Value value);

// From HookSettings and a Recognizer, which is copied. Throws on a missing or senseless setting.
Configuration toConfiguration(Napi::Value settings, Napi::Value recognizer);

// To a MouseHookEvent of bindings/mouse-hook.ts.
Napi::Object fromReport(Napi::Env env, const Report& report);

}  // namespace flickmux
