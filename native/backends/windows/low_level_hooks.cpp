#include "backends/windows/low_level_hooks.h"

#include <cstdint>
#include <utility>

#include "backends/windows/injection.h"

namespace flickmux::windows {
namespace {

// The system may stamp an event only after the hooks behind ours have had it.
constexpr std::int32_t kStampSlackMs = 250;

// A hook procedure is given no pointer of its owner's.
thread_local LowLevelHooks* current = nullptr;

}  // namespace

LowLevelHooks::LowLevelHooks(Listener& listener) : listener_(listener) {
  current = this;
  // This gives the thread its message queue. Under Wine, input passes a hook that has none yet.
  dispatchMessages();
  install();
}

LowLevelHooks::~LowLevelHooks() { current = nullptr; }

void LowLevelHooks::install() {
  const HMODULE program = GetModuleHandleW(nullptr);
  mouse_.reset(require(SetWindowsHookExW(WH_MOUSE_LL, onMouse, program, 0), "hook the mouse"));
  keyboard_.reset(require(SetWindowsHookExW(WH_KEYBOARD_LL, onKey, program, 0), "listen for Esc"));
  heardAt_ = GetTickCount();
}

void LowLevelHooks::remove() {
  mouse_.reset();
  keyboard_.reset();
}

bool LowLevelHooks::missedInput() const {
  LASTINPUTINFO last{sizeof last, 0};
  // The tick count wraps every 49 days.
  return GetLastInputInfo(&last) &&
         static_cast<std::int32_t>(last.dwTime - heardAt_) > kStampSlackMs;
}

void LowLevelHooks::rethrow() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

template <typename Ask>
bool LowLevelHooks::swallows(const Ask& ask) {
  heardAt_ = GetTickCount();
  try {
    return mouse_ && ask(listener_) == Verdict::Swallow;
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    return false;
  }
}

LRESULT CALLBACK LowLevelHooks::onMouse(int code, WPARAM message, LPARAM details) {
  const auto ask = [&](Listener& listener) {
    const auto& event = *reinterpret_cast<const MSLLHOOKSTRUCT*>(details);
    return event.dwExtraInfo == kOwnInput ? Verdict::Pass : listener.onMouse(message, event);
  };
  if (code == HC_ACTION && current != nullptr && current->swallows(ask)) return 1;
  return CallNextHookEx(nullptr, code, message, details);
}

LRESULT CALLBACK LowLevelHooks::onKey(int code, WPARAM message, LPARAM details) {
  const auto ask = [&](Listener& listener) {
    const auto& event = *reinterpret_cast<const KBDLLHOOKSTRUCT*>(details);
    if (event.vkCode != VK_ESCAPE || event.dwExtraInfo == kOwnInput) return Verdict::Pass;
    return listener.onEscape((event.flags & LLKHF_UP) == 0);
  };
  if (code == HC_ACTION && current != nullptr && current->swallows(ask)) return 1;
  return CallNextHookEx(nullptr, code, message, details);
}

}  // namespace flickmux::windows
