#include "addon/listener_object.h"

#include <utility>

#include "addon/hook_values.h"
#include "hook/button_map.h"

#ifdef FLICKMUX_X11
#include "backends/x11/survey.h"
#endif

namespace flickmux {

template <Input::Kind kind>
Napi::Value ListenerObject::feed(const Napi::CallbackInfo& info) {
  const auto number = [&](std::size_t index) { return info[index].As<Napi::Number>(); };
  Input input{kind, {number(0), number(1), number(2)}};
  if (info.Length() > 3) input.modifiers = number(3).Uint32Value();
  if (info.Length() > 4) input.button = buttonFor(kUiohookButtons, number(4));
#ifdef FLICKMUX_X11
  if (kind == Input::Kind::Press && input.button == pipeline_.settings().trigger &&
      pipeline_.active() && !display_.empty()) {
    try {
      input.bypass = !x11::survey(display_, pipeline_);
    } catch (const std::runtime_error&) {
      // The screen may be locked, for all that is known.
      input.bypass = true;
    }
  }
#endif
  pipeline_.step(input);
  return takeReports(info.Env());
}

template <Halt reason>
Napi::Value ListenerObject::setHalt(const Napi::CallbackInfo& info) {
  pipeline_.setHalt(reason, info[0].ToBoolean());
  return takeReports(info.Env());
}

void ListenerObject::setFrontEndFocused(const Napi::CallbackInfo& info) {
  pipeline_.setFrontEndFocused(info[0].ToBoolean());
}

Napi::Value ListenerObject::deadline(const Napi::CallbackInfo& info) {
  const auto due = pipeline_.deadline();
  return due ? Napi::Number::New(info.Env(), *due) : info.Env().Undefined();
}

Napi::Value ListenerObject::takeReports(Napi::Env env) {
  if (reports_.empty()) return env.Undefined();
  Napi::Array events = Napi::Array::New(env);
  for (const Report& report : std::exchange(reports_, {})) {
    events.Set(events.Length(), fromReport(env, report));
  }
  return events;
}

Napi::Function ListenerObject::define(Napi::Env env) {
  return DefineClass(env, "Listener",
                     {
                         InstanceMethod<&ListenerObject::configure>("configure"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Press>>("press"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Release>>("release"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Move>>("move"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Escape>>("escape"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Tick>>("tick"),
                         InstanceMethod<&ListenerObject::setHalt<Halt::Paused>>("setPaused"),
                         InstanceMethod<&ListenerObject::setHalt<Halt::Locked>>("setLocked"),
                         InstanceMethod<&ListenerObject::setFrontEndFocused>("setFrontEndFocused"),
                         InstanceMethod<&ListenerObject::deadline>("deadline"),
                     });
}

ListenerObject::ListenerObject(const Napi::CallbackInfo& info)
    : ObjectWrap(info),
      display_(info[2].ToString()),
      pipeline_(toConfiguration(info[0], info[1]),
                [this](Report report) { reports_.push_back(std::move(report)); }) {}

void ListenerObject::configure(const Napi::CallbackInfo& info) {
  pipeline_.configure(toConfiguration(info[0], info[1]));
}

}  // namespace flickmux
