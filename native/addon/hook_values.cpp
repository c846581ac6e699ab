#include "addon/hook_values.h"

#include <cmath>
#include <cstring>
#include <string>

#include "addon/recognizer_object.h"

namespace flickmux {
namespace {

Button toTrigger(Napi::Value value) {
  const std::string name = value.IsString() ? value.As<Napi::String>().Utf8Value() : "";
  if (name == "right") return Button::Right;
  if (name == "middle") return Button::Middle;
  if (name == "back") return Button::Back;
  if (name == "forward") return Button::Forward;
  throw Napi::TypeError::New(value.Env(), "trigger must be right, middle, back or forward");
}

double toAmount(Napi::Object settings, const std::string& key) {
  const Napi::Value value = settings.Get(key);
  const double amount = value.IsNumber() ? value.As<Napi::Number>().DoubleValue() : -1;
  if (!std::isfinite(amount) || amount < 0) {
    throw Napi::TypeError::New(value.Env(), key + " must be a number, 0 or more");
  }
  return amount;
}

Napi::Float64Array fromStroke(Napi::Env env, Stroke stroke) {
  auto points = Napi::Float64Array::New(env, stroke.size() * 3);
  std::memcpy(points.Data(), stroke.data(), stroke.size_bytes());
  return points;
}

}  // namespace

Configuration toConfiguration(Napi::Value settings, Napi::Value recognizer) {
  const Napi::Object given = settings.ToObject();
  return {{.trigger = toTrigger(given.Get("trigger")),
           .startPx = toAmount(given, "startPx"),
           .minLengthPx = toAmount(given, "minLengthPx"),
           .holdMs = toAmount(given, "holdMs"),
           .sampling = {toAmount(given, "sampleIntervalMs"), toAmount(given, "minStepPx")}},
          RecognizerObject::from(recognizer)};
}

Napi::Object fromReport(Napi::Env env, const Report& report) {
  Napi::Object event = Napi::Object::New(env);
  switch (report.kind) {
    case Report::Kind::Ready:
      event.Set("type", "ready");
      break;
    case Report::Kind::Stroke: {
      const Napi::Value nearest =
          report.nearest.empty() ? env.Null() : Napi::String::New(env, report.nearest);
      event.Set("type", "stroke");
      event.Set("points", fromStroke(env, report.points));
      event.Set("name", report.accepted ? nearest : env.Null());
      event.Set("nearest", nearest);
      event.Set("score", report.score);
      break;
    }
    case Report::Kind::Short:
      event.Set("type", "short");
      event.Set("points", fromStroke(env, report.points));
      break;
    case Report::Kind::Lost:
      event.Set("type", "lost");
      event.Set("reason", report.reason);
      break;
  }
  return event;
}

}  // namespace flickmux
