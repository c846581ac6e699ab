#include <napi.h>

#include "addon/desktop_calls.h"
#include "addon/hook_object.h"
#include "addon/keyboard_calls.h"
#include "addon/listener_object.h"
#include "addon/macos_calls.h"
#include "addon/overlay_object.h"
#include "addon/process_calls.h"
#include "addon/recognizer_object.h"
#include "addon/wayland_calls.h"

namespace {

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("Recognizer", flickmux::RecognizerObject::define(env));
  exports.Set("Hook", flickmux::HookObject::define(env));
  exports.Set("Listener", flickmux::ListenerObject::define(env));
  exports.Set("Overlay", flickmux::OverlayObject::define(env));
  flickmux::defineKeyboardCalls(exports);
  flickmux::defineWaylandCalls(exports);
  flickmux::defineDesktopCalls(exports);
  flickmux::defineMacosCalls(exports);
  flickmux::defineProcessCalls(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(flickmux, init)
