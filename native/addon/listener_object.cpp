#include "addon/listener_object.h"

#include <utility>

#include "addon/hook_values.h"
#include "hook/button_map.h"

namespace flickmux {

template <Input::Kind kind>
Napi::Value ListenerObject::feed(const Napi::CallbackInfo& info) {
  const auto number = [&](std::size_t index) { return info[index].As<Napi::Number>(); };
  Input input{kind, {number(0), number(1), number(2)}};
  if (info.Length() > 3) input.button = buttonFor(kUiohookButtons, number(3));
  pipeline_.step(input);
  const auto report = std::exchange(report_, std::nullopt);
  return report ? fromReport(info.Env(), *report) : info.Env().Undefined();
}

Napi::Function ListenerObject::define(Napi::Env env) {
  return DefineClass(env, "Listener",
                     {
                         InstanceMethod<&ListenerObject::configure>("configure"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Press>>("press"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Release>>("release"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Move>>("move"),
                         InstanceMethod<&ListenerObject::feed<Input::Kind::Escape>>("escape"),
                     });
}

ListenerObject::ListenerObject(const Napi::CallbackInfo& info)
    : ObjectWrap(info), pipeline_(toConfiguration(info[0], info[1]), [this](Report report) {
        report_ = std::move(report);
      }) {}

void ListenerObject::configure(const Napi::CallbackInfo& info) {
  pipeline_.configure(toConfiguration(info[0], info[1]));
}

}  // namespace flickmux
