#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "backends/x11/display.h"

namespace flickmux::x11 {

// The passive grabs on Esc: always with the panic modifiers, and otherwise only while it can cancel
// something.
//
// They are XInput 2 grabs, which mark auto-repeats and do not clash with a window manager's core
// grabs. A combination that another program holds is left to it.
class EscapeKey {
 public:
  explicit EscapeKey(const Display& display);

  // Which keys are Esc depends on the layout: many people put it on CapsLock.
  void readLayout();
  // While Esc is held the grab has the whole keyboard.
  bool isEscape(std::uint8_t keycode) const;
  // Takes Esc with these modifiers and with any part of them, as they may be let go one by one.
  void take(const std::set<Modifiers>& sets);
  // Types an Esc that was taken just after it had stopped being wanted.
  void replay(std::uint8_t keycode) const;

 private:
  void grab(const std::set<Modifiers>& sets) const;
  void ungrab(const std::set<Modifiers>& sets) const;

  const Display& display_;
  std::vector<std::uint8_t> keycodes_;
  std::set<Modifiers> taken_;
};

}  // namespace flickmux::x11
