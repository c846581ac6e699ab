#pragma once

#include <napi.h>

#include <memory>

#include "hook/hook_thread.h"

namespace flickmux {

// The JavaScript class `Hook`: a back end on its own thread, typed in bindings/mouse-hook.ts.
class HookObject : public Napi::ObjectWrap<HookObject> {
 public:
  static Napi::Function define(Napi::Env env);

  explicit HookObject(const Napi::CallbackInfo& info);

 private:
  class Outbox;

  void configure(const Napi::CallbackInfo& info);
  template <Halt reason>
  void setHalt(const Napi::CallbackInfo& info);
  void setFrontEndFocused(const Napi::CallbackInfo& info);
  void confirmWithin(const Napi::CallbackInfo& info);
  void close(const Napi::CallbackInfo& info);

  std::shared_ptr<Outbox> outbox_;
  std::unique_ptr<HookThread> thread_;
};

}  // namespace flickmux
