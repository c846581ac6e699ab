#include "addon/keyboard_object.h"

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "output/keyboard.h"

#ifdef FLICKMUX_X11_OUTPUT
#include "backends/x11/output/x11_keyboard.h"
#endif

namespace flickmux {
namespace {

std::unique_ptr<Keyboard> openKeyboard([[maybe_unused]] const std::string& display) {
#ifdef FLICKMUX_X11_OUTPUT
  return x11::openKeyboard(display);
#else
  throw std::runtime_error(
      "This build of flickmux cannot send keys. See docs/overlay.md for what the build needs.");
#endif
}

Shortcut toShortcut(const Napi::Object& value) {
  Shortcut shortcut;
  const Napi::String key = value.Get("key").ToString();
  shortcut.key = key;
  if (const std::u16string units = key; units.size() == 1) shortcut.character = units.front();
  const auto modifiers = value.Get("modifiers").As<Napi::Array>();
  for (std::uint32_t index = 0; index < modifiers.Length(); ++index) {
    const std::string name = modifiers.Get(index).ToString();
    shortcut.ctrl |= name == "ctrl";
    shortcut.alt |= name == "alt";
    shortcut.shift |= name == "shift";
    shortcut.super |= name == "super";
  }
  return shortcut;
}

// Runs on Node's thread pool, since it waits for the display and between shortcuts.
class KeySender : public Napi::AsyncWorker {
 public:
  explicit KeySender(const Napi::CallbackInfo& info)
      : AsyncWorker(info.Env()), done_(info.Env()), display_(info[0].ToString()) {
    const auto shortcuts = info[1].As<Napi::Array>();
    for (std::uint32_t index = 0; index < shortcuts.Length(); ++index) {
      shortcuts_.push_back(toShortcut(shortcuts.Get(index).ToObject()));
    }
    if (!info[2].IsNull()) window_ = info[2].As<Napi::Number>().Int64Value();
  }

  Napi::Promise promise() const { return done_.Promise(); }

 private:
  void Execute() override { sendKeys(*openKeyboard(display_), shortcuts_, window_); }
  void OnOK() override { done_.Resolve(Env().Undefined()); }
  void OnError(const Napi::Error& error) override { done_.Reject(error.Value()); }

  Napi::Promise::Deferred done_;
  std::string display_;
  std::vector<Shortcut> shortcuts_;
  std::optional<std::uint64_t> window_;
};

}  // namespace

Napi::Function defineSendKeys(Napi::Env env) {
  return Napi::Function::New(env, [](const Napi::CallbackInfo& info) {
    // A queued worker deletes itself.
    auto* sender = new KeySender(info);
    sender->Queue();
    return sender->promise();
  });
}

}  // namespace flickmux
