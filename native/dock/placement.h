#pragma once

#include <cstdint>

#include "output/geometry.h"

namespace flickmux::dock {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// Distances from the edges of a window. They stay nearly right while it is being resized.
struct Insets {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  Rect inside(const Rect& outer) const;
  Rect around(const Rect& inner) const;
};

enum class Unit : std::uint8_t { Cell, Pixel };

// A part of what a front end draws on. No front end knows where in its window that lies.
struct Area {
  Unit unit = Unit::Pixel;
  Size view{};
  // In pixels, and empty if the terminal has not said.
  Size cell{};
  Rect part{};

  bool operator==(const Area&) const = default;
};

// A window's size, and the steps in which it asks to be resized. A terminal's are its cells.
struct HostShape {
  Size size{};
  Size base{};
  Size step{};
};

Insets insetsOf(const Area& area, const HostShape& host);

}  // namespace flickmux::dock
