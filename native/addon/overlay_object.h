#pragma once

#include <napi.h>

#include <memory>

#include "output/overlay.h"

namespace flickmux {

// The JavaScript class `Overlay`. bindings/overlay.ts types it.
class OverlayObject : public Napi::ObjectWrap<OverlayObject> {
 public:
  static Napi::Function define(Napi::Env env);

  explicit OverlayObject(const Napi::CallbackInfo& info);

 private:
  void extendTrail(const Napi::CallbackInfo& info);
  void clearTrail(const Napi::CallbackInfo& info);
  void showHint(const Napi::CallbackInfo& info);
  Napi::Value sheetState(const Napi::CallbackInfo& info);
  void hideHint(const Napi::CallbackInfo& info);
  void close(const Napi::CallbackInfo& info);

  std::unique_ptr<Overlay> overlay_;
};

}  // namespace flickmux
