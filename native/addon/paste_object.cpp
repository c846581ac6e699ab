#include "addon/paste_object.h"

#include <stdexcept>
#include <string>

#include "addon/hook_values.h"
#include "addon/typing_worker.h"
#include "output/paste.h"

#ifdef FLICKMUX_X11_OUTPUT
#include "backends/x11/output/x11_clipboard.h"
#include "backends/x11/output/x11_desktop.h"
#include "backends/x11/output/x11_keyboard.h"
#elif defined(_WIN32)
#include "backends/windows/output/windows_output.h"
#endif

namespace flickmux {
namespace {

void pasteOn([[maybe_unused]] const std::string& display, [[maybe_unused]] const WindowRule& rule,
             [[maybe_unused]] const std::string& text) {
#ifdef FLICKMUX_X11_OUTPUT
  pasteInto(*x11::openDesktop(display), *x11::openClipboard(display), *x11::openKeyboard(display),
            rule, text);
#elif defined(_WIN32)
  pasteInto(*windows::openDesktop(), *windows::openClipboard(), *windows::openKeyboard(), rule,
            text);
#else
  throw std::runtime_error(
      "This build of flickmux cannot paste. See docs/overlay.md for what the build needs.");
#endif
}

}  // namespace

Napi::Function definePasteInto(Napi::Env env) {
  return Napi::Function::New(env, [](const Napi::CallbackInfo& info) {
    return TypingWorker::start(
        info.Env(), [display = info[0].ToString().Utf8Value(), rule = toRule(info[1]),
                     text = info[2].ToString().Utf8Value()] { pasteOn(display, rule, text); });
  });
}

}  // namespace flickmux
