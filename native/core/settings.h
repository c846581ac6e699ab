#pragma once

#include "core/input.h"
#include "core/sampler.h"

namespace flickmux {

struct Settings {
  Button trigger = Button::Right;
  // Drawing starts once the pointer is this far from the press.
  double startPx = 12;
  // A shorter path is no gesture, and is replayed as a click.
  double minLengthPx = 80;
  // Held this long before drawing starts, the press goes to the application.
  double holdMs = 400;
  Sampling sampling;
};

}  // namespace flickmux
