#pragma once

#include <windows.h>

#include <exception>

#include "backends/windows/system.h"
#include "core/capture.h"

namespace flickmux::windows {

// The mouse and keyboard hooks of the thread that makes it. They run whenever that thread
// dispatches messages. Of the keyboard, only Esc goes any further, and flickmux's own input never.
class LowLevelHooks {
 public:
  class Listener {
   public:
    virtual Verdict onMouse(WPARAM message, const MSLLHOOKSTRUCT& event) = 0;
    virtual Verdict onEscape(bool down) = 0;

   protected:
    ~Listener() = default;
  };

  explicit LowLevelHooks(Listener& listener);
  ~LowLevelHooks();
  LowLevelHooks(const LowLevelHooks&) = delete;
  LowLevelHooks& operator=(const LowLevelHooks&) = delete;

  // Replaces the hooks with new ones, which are first in line.
  void install();
  void remove();
  // Windows removes a hook that was slow once, and does not say so. The only sign is input that
  // the system has had and the hooks have not.
  bool missedInput() const;
  // Throws what the listener threw, which could not be let through Windows's own frames.
  void rethrow();

 private:
  static LRESULT CALLBACK onMouse(int code, WPARAM message, LPARAM details);
  static LRESULT CALLBACK onKey(int code, WPARAM message, LPARAM details);
  template <typename Ask>
  bool swallows(const Ask& ask);

  Listener& listener_;
  Owned<HHOOK, UnhookWindowsHookEx> mouse_;
  Owned<HHOOK, UnhookWindowsHookEx> keyboard_;
  DWORD heardAt_ = 0;
  std::exception_ptr failure_;
};

}  // namespace flickmux::windows
