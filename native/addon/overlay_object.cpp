#include "addon/overlay_object.h"

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "addon/arrays.h"
#include "addon/desktops.h"

namespace flickmux {
namespace {

std::u32string toText(const Napi::Value& value) {
  const auto text = borrow<std::uint32_t, napi_uint32_array>(value);
  if (!text) throw Napi::TypeError::New(value.Env(), "A hint is a Uint32Array of code points.");
  return {text->begin(), text->end()};
}

}  // namespace

Napi::Function OverlayObject::define(Napi::Env env) {
  return DefineClass(env, "Overlay",
                     {
                         InstanceMethod<&OverlayObject::extendTrail>("extendTrail"),
                         InstanceMethod<&OverlayObject::clearTrail>("clearTrail"),
                         InstanceMethod<&OverlayObject::showHint>("showHint"),
                         InstanceMethod<&OverlayObject::sheetState>("sheetState"),
                         InstanceMethod<&OverlayObject::hideHint>("hideHint"),
                         InstanceMethod<&OverlayObject::close>("close"),
                     });
}

OverlayObject::OverlayObject(const Napi::CallbackInfo& info)
    : ObjectWrap(info),
      overlay_(std::make_unique<Overlay>(findDesktop(info[0].ToString())->openSurface())) {}

void OverlayObject::extendTrail(const Napi::CallbackInfo& info) {
  const Stroke points = toStroke(info[0]);
  if (overlay_) overlay_->extendTrail(points, info[1].ToBoolean());
}

void OverlayObject::clearTrail(const Napi::CallbackInfo& /*info*/) {
  if (overlay_) overlay_->clearTrail();
}

void OverlayObject::showHint(const Napi::CallbackInfo& info) {
  const std::uint32_t tone = info[1].ToNumber();
  if (tone > static_cast<std::uint32_t>(Tone::Failed)) {
    throw Napi::TypeError::New(info.Env(), "A hint's tone is pending, done or failed.");
  }
  std::optional<std::chrono::milliseconds> hideAfter;
  if (info[2].IsNumber()) hideAfter.emplace(info[2].ToNumber().Int32Value());
  // Last, since converting the tone may run JavaScript that takes the buffer away.
  Hint hint{toText(info[0]), static_cast<Tone>(tone),
            info[3].IsUndefined() ? U"" : toText(info[3])};
  if (overlay_) overlay_->showHint(std::move(hint), hideAfter);
}

Napi::Value OverlayObject::sheetState(const Napi::CallbackInfo& info) {
  const auto [refused, shownFor] = overlay_ ? overlay_->sheetState() : Overlay::SheetState{};
  auto state = Napi::Object::New(info.Env());
  state.Set("refused", refused);
  state.Set("shownMs", static_cast<double>(shownFor.count()));
  return state;
}

void OverlayObject::hideHint(const Napi::CallbackInfo& /*info*/) {
  if (overlay_) overlay_->hideHint();
}

void OverlayObject::close(const Napi::CallbackInfo& /*info*/) { overlay_.reset(); }

}  // namespace flickmux
