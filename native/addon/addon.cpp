#include <napi.h>

#include "addon/hook_object.h"
#include "addon/keyboard_object.h"
#include "addon/listener_object.h"
#include "addon/overlay_object.h"
#include "addon/paste_object.h"
#include "addon/recognizer_object.h"

namespace {

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("Recognizer", flickmux::RecognizerObject::define(env));
  exports.Set("Hook", flickmux::HookObject::define(env));
  exports.Set("Listener", flickmux::ListenerObject::define(env));
  exports.Set("Overlay", flickmux::OverlayObject::define(env));
  exports.Set("sendKeys", flickmux::defineSendKeys(env));
  exports.Set("pasteInto", flickmux::definePasteInto(env));
  return exports;
}

}  // namespace

NODE_API_MODULE(flickmux, init)
