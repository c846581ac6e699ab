#pragma once

#include "output/font.h"

namespace flickmux::windows {

// The font of message boxes, drawn by GDI, which finds others for the characters that it lacks.
class MessageFont final : public Font {
 public:
  Glyph glyph(char32_t character, int sizePx) override;
};

}  // namespace flickmux::windows
