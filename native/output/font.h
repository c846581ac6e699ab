#pragma once

#include <cstdint>
#include <vector>

namespace flickmux {

struct Glyph {
  // From the pen on the baseline to the bitmap's top left corner, with y up.
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  double advance = 0;
  std::vector<std::uint8_t> coverage;
  // No font has the character, and this is a stand-in such as an empty box.
  bool missing = false;
};

// The system's interface font, and those that stand in for characters that it lacks.
class Font {
 public:
  virtual ~Font() = default;
  virtual Glyph glyph(char32_t character, int sizePx) = 0;
};

}  // namespace flickmux
