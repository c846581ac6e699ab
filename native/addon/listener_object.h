#pragma once

#include <napi.h>

#include <memory>
#include <vector>

#include "hook/pipeline.h"
#include "output/desktop.h"

namespace flickmux {

// The JavaScript class `Listener`: the pipeline, fed with uiohook's events on the JavaScript
// thread. uiohook cannot swallow, so verdicts and replays are dropped. bindings/mouse-hook.ts types
// it.
class ListenerObject : public Napi::ObjectWrap<ListenerObject> {
 public:
  static Napi::Function define(Napi::Env env);

  explicit ListenerObject(const Napi::CallbackInfo& info);

 private:
  void configure(const Napi::CallbackInfo& info);
  template <Input::Kind kind>
  Napi::Value feed(const Napi::CallbackInfo& info);
  template <Halt reason>
  Napi::Value setHalt(const Napi::CallbackInfo& info);
  void setFrontEndFocused(const Napi::CallbackInfo& info);
  bool survey();
  Napi::Value confirmWithin(const Napi::CallbackInfo& info);
  Napi::Value deadline(const Napi::CallbackInfo& info);
  Napi::Value takeReports(Napi::Env env);

  // Null if there is none to ask about windows.
  std::unique_ptr<Desktop> desktop_;
  std::vector<Report> reports_;
  Pipeline pipeline_;
};

}  // namespace flickmux
