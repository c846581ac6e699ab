#pragma once

#include <napi.h>

#include <optional>

#include "hook/pipeline.h"

namespace flickmux {

// The JavaScript class `Listener`: the pipeline, fed with uiohook's events on the JavaScript
// thread. uiohook cannot swallow, so verdicts and replays are dropped. bindings/hook.ts types it.
class ListenerObject : public Napi::ObjectWrap<ListenerObject> {
 public:
  static Napi::Function define(Napi::Env env);

  explicit ListenerObject(const Napi::CallbackInfo& info);

 private:
  void configure(const Napi::CallbackInfo& info);
  template <Input::Kind kind>
  Napi::Value feed(const Napi::CallbackInfo& info);

  std::optional<Report> report_;
  Pipeline pipeline_;
};

}  // namespace flickmux
