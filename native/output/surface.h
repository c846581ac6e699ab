#pragma once

#include <cstdint>
#include <string>

#include "core/stroke.h"

namespace flickmux {

enum class Tone : std::uint8_t { Pending, Done, Failed };

struct Hint {
  std::u32string text;
  Tone tone = Tone::Pending;
  // If there is one, it is shown whole, and `text` only where that cannot be done.
  std::u32string sheet;

  bool operator==(const Hint&) const = default;
};

// The windows of one OS that show the trail and the hint. They take no clicks and no focus.
// Only the overlay's thread calls these, and an exception from any of them ends the overlay.
class Surface {
 public:
  virtual ~Surface() = default;

  // Slow set-up, such as loading a font.
  virtual void prepare() = 0;
  virtual void extendTrail(Stroke points) = 0;
  virtual void clearTrail() = 0;
  virtual void showHint(const Hint& hint) = 0;
  // Takes the hint's place, and stays where it appears. False if it cannot be shown whole.
  virtual bool showSheet(const std::u32string& text) = 0;
  // Only for a display on which `present` does not wait.
  virtual bool isSheetOnScreen() { return true; }
  virtual void hideHint() = 0;
  // Returns once the changes so far are on the screen.
  virtual void present() = 0;
  virtual bool isButtonDown() = 0;

  // Called from another thread, to fail a call that is waiting for a frozen display.
  virtual void interrupt() = 0;
};

}  // namespace flickmux
