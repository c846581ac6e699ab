#include <napi.h>

#include "addon/recognizer_object.h"

namespace {

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("Recognizer", flickmux::RecognizerObject::define(env));
  return exports;
}

}  // namespace

NODE_API_MODULE(flickmux, init)
