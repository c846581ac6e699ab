#pragma once

#include <cstdint>

#include "core/stroke.h"

namespace flickmux {

// Logical buttons: `Right` is whichever one opens context menus for this user.
// A wheel notch is a press and a release.
enum class Button : std::uint8_t {
  Left,
  Middle,
  Right,
  Back,
  Forward,
  WheelUp,
  WheelDown,
  WheelLeft,
  WheelRight,
  Other,
};

struct Input {
  // A tick only tells the time, and is due at the deadline that the last step returned.
  enum class Kind : std::uint8_t { Press, Release, Move, Escape, Tick };

  Kind kind;
  // The clock is the back end's own. Escape and Tick need no position.
  Point at;
  Button button = Button::Other;
};

}  // namespace flickmux
