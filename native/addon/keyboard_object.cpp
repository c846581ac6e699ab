#include "addon/keyboard_object.h"

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "addon/arrays.h"
#include "addon/typing_worker.h"
#include "output/keyboard.h"

#ifdef FLICKMUX_X11_OUTPUT
#include "backends/x11/output/x11_keyboard.h"
#elif defined(_WIN32)
#include "backends/windows/output/windows_output.h"
#endif

namespace flickmux {
namespace {

std::unique_ptr<Keyboard> openKeyboard([[maybe_unused]] const std::string& display) {
#ifdef FLICKMUX_X11_OUTPUT
  return x11::openKeyboard(display);
#elif defined(_WIN32)
  return windows::openKeyboard();
#else
  throw std::runtime_error(
      "This build of flickmux cannot send keys. See docs/overlay.md for what the build needs.");
#endif
}

Shortcut toShortcut(const Napi::Object& value) {
  Shortcut shortcut;
  const Napi::String key = value.Get("key").ToString();
  shortcut.key = key;
  if (const std::u16string units = key; units.size() == 1) shortcut.character = units.front();
  for (const Napi::Value modifier : toList(value.Get("modifiers"), "modifiers")) {
    const std::string name = modifier.ToString();
    shortcut.ctrl |= name == "ctrl";
    shortcut.alt |= name == "alt";
    shortcut.shift |= name == "shift";
    shortcut.super |= name == "super";
  }
  return shortcut;
}

}  // namespace

Napi::Function defineSendKeys(Napi::Env env) {
  return Napi::Function::New(env, [](const Napi::CallbackInfo& info) {
    const std::string display = info[0].ToString();
    std::vector<Shortcut> shortcuts;
    for (const Napi::Value shortcut : toList(info[1], "shortcuts")) {
      shortcuts.push_back(toShortcut(shortcut.ToObject()));
    }
    std::optional<std::uint64_t> window;
    if (!info[2].IsNull()) window = info[2].As<Napi::Number>().Int64Value();
    return TypingWorker::start(info.Env(),
                               [=] { sendKeys(*openKeyboard(display), shortcuts, window); });
  });
}

}  // namespace flickmux
