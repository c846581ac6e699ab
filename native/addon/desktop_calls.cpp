#include "addon/desktop_calls.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "addon/desktop_worker.h"
#include "addon/desktops.h"
#include "addon/hook_values.h"

namespace flickmux {
namespace {

// In the order of WindowCommand and of Selection.
constexpr std::array kCommandNames{"close", "minimise", "maximise", "raise"};
constexpr std::array kSelectionNames{"selection", "clipboard"};

Napi::Value startPaste(const Napi::CallbackInfo& info) {
  const std::string address = info[0].ToString();
  const WindowRule rule = toRule(info[1]);
  const std::string text = info[2].ToString();
  return DesktopWorker::start(info.Env(), [=] {
    const auto desktop = findDesktop(address);
    pasteInto(*desktop->openWindows(), *desktop->openClipboard(), *desktop->openKeyboard(), rule,
              text);
  });
}

Napi::Value startCommand(const Napi::CallbackInfo& info) {
  const std::string address = info[0].ToString();
  const std::uint64_t window = info[1].As<Napi::Number>().Int64Value();
  const auto command = static_cast<WindowCommand>(toIndex(info[2], kCommandNames, "a command"));
  return DesktopWorker::start(
      info.Env(), [=] { commandWindow(*findDesktop(address)->openWindows(), window, command); });
}

Napi::Value startFinding(const Napi::CallbackInfo& info) {
  const std::string address = info[0].ToString();
  const auto focused = std::make_shared<std::optional<Window>>();
  return DesktopWorker::start(
      info.Env(), [=] { *focused = findFocused(*findDesktop(address)->openWindows()); },
      [=](Napi::Env env) { return fromWindow(env, *focused); });
}

Napi::Value startMatching(const Napi::CallbackInfo& info) {
  const std::string address = info[0].ToString();
  const WindowRule rule = toRule(info[1]);
  const auto found = std::make_shared<std::vector<Window>>();
  return DesktopWorker::start(
      info.Env(),
      [=] {
        *found = findDesktop(address)->openWindows()->windows();
        std::erase_if(*found, [&](const Window& window) { return !matches(rule, window); });
      },
      [=](Napi::Env env) {
        Napi::Array windows = Napi::Array::New(env);
        for (const Window& window : *found)
          windows.Set(windows.Length(), fromWindow(env, window));
        return windows;
      });
}

Napi::Value startReading(const Napi::CallbackInfo& info) {
  const std::string address = info[0].ToString();
  const auto selection = static_cast<Selection>(toIndex(info[1], kSelectionNames, "a selection"));
  const auto text = std::make_shared<std::string>();
  return DesktopWorker::start(
      info.Env(), [=] { *text = findDesktop(address)->readText(selection); },
      [=](Napi::Env env) { return Napi::String::New(env, *text); });
}

}  // namespace

void defineDesktopCalls(Napi::Object exports) {
  const Napi::Env env = exports.Env();
  exports.Set("pasteInto", Napi::Function::New(env, startPaste));
  exports.Set("commandWindow", Napi::Function::New(env, startCommand));
  exports.Set("focusedWindow", Napi::Function::New(env, startFinding));
  exports.Set("windowsMatching", Napi::Function::New(env, startMatching));
  exports.Set("readText", Napi::Function::New(env, startReading));
#ifdef FLICKMUX_X11_OUTPUT
  exports.Set("reachesX11", true);
#endif
}

}  // namespace flickmux
