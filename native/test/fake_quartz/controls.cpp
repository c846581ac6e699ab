// The tests' side of the fake: the user's hands, the application, and macOS's moods.
#include <napi.h>

#include <string>
#include <utility>

#include "test/fake_quartz/window_server.h"

namespace fake_quartz {
namespace {

constexpr std::uint32_t kButtonNumber = 3;

// Takes { type, x, y, flags, fields }, and returns once the tap has dealt with it, if it can.
void send(const Napi::CallbackInfo& info) {
  const Napi::Object given = info[0].ToObject();
  const auto number = [&](const char* key) { return given.Get(key).ToNumber(); };
  Event event{number("type"), number("x"), number("y"), number("flags").Uint32Value()};
  for (const auto& [key, value] : given.Get("fields").ToObject()) {
    event.fields[key.ToNumber()] = Napi::Value(value).ToNumber();
  }

  WindowServer& it = server();
  std::unique_lock lock(it.mutex);
  const auto button = static_cast<std::uint32_t>(event.fields[kButtonNumber]);
  if (std::set<std::uint32_t>{1, 3, 25}.contains(event.type)) it.buttonsDown.insert(button);
  if (std::set<std::uint32_t>{2, 4, 26}.contains(event.type)) it.buttonsDown.erase(button);
  it.queue.push_back(std::move(event));
  it.advance();
  it.changed.wait(lock, [&] { return it.queue.empty() || it.congested; });
}

// Removes what has reached the application.
Napi::Value take(const Napi::CallbackInfo& info) {
  const std::scoped_lock lock(server().mutex);
  Napi::Array events = Napi::Array::New(info.Env());
  for (Event& event : std::exchange(server().delivered, {})) {
    Napi::Object object = Napi::Object::New(info.Env());
    object.Set("type", event.type);
    object.Set("button", event.fields[kButtonNumber]);
    object.Set("x", event.x);
    object.Set("y", event.y);
    events.Set(events.Length(), object);
  }
  return events;
}

void set(const Napi::CallbackInfo& info) {
  WindowServer& it = server();
  const std::scoped_lock lock(it.mutex);
  std::map<std::string, bool*> switches{
      {"permitted", &it.permitted}, {"locked", &it.locked}, {"congested", &it.congested}};
  if (it.listening != nullptr) switches["enabled"] = &it.listening->enabled;
  *switches.at(info[0].ToString()) = info[1].ToBoolean();
  it.advance();
}

Napi::Value state(const Napi::CallbackInfo& info) {
  WindowServer& it = server();
  const std::scoped_lock lock(it.mutex);
  Napi::Object object = Napi::Object::New(info.Env());
  object.Set("filtering", it.listening != nullptr && it.listening->enabled);
  object.Set("taps", it.taps.size());
  object.Set("objects", it.objects);
  object.Set("waiting", it.queue.size());
  return object;
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("send", Napi::Function::New(env, send));
  exports.Set("take", Napi::Function::New(env, take));
  exports.Set("set", Napi::Function::New(env, set));
  exports.Set("state", Napi::Function::New(env, state));
  return exports;
}

NODE_API_MODULE(fake_quartz, init)

}  // namespace
}  // namespace fake_quartz
