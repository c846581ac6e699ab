#pragma once

#include <optional>
#include <string>

#include "output/font.h"
#include "output/geometry.h"
#include "output/paint.h"

namespace flickmux {

// A hint of many lines, for a text that must be seen whole or not at all.
struct Sheet {
  Image image;
  // Where it goes: low on the monitor, or high if that is clearer of the pointer.
  Rect area;
};

// The first line is the heading. A line that is too wide goes on in a marked row, and a character
// that no font has is given by its number. None if the text does not fit on the monitor.
std::optional<Sheet> paintSheet(const std::u32string& text, Font& font, const Rect& monitor,
                                const Point& pointer, double scale);

}  // namespace flickmux
