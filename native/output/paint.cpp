#include "output/paint.h"

#include <algorithm>
#include <cmath>

namespace flickmux {

int toPixels(double length) { return static_cast<int>(std::lround(length)); }

double coverage(double depth) { return std::clamp(depth + 0.5, 0.0, 1.0); }

void blend(Image& image, int x, int y, std::uint32_t rgb, double opacity) {
  if (opacity <= 0 || x < 0 || x >= image.width || y < 0 || y >= image.height) return;
  std::uint32_t& pixel = image.pixels[y * image.width + x];
  const auto alpha = static_cast<std::uint32_t>(opacity * 255);
  std::uint32_t mixed = 0;
  for (const int shift : {0, 8, 16, 24}) {
    const std::uint32_t over = ((0xff000000 | rgb) >> shift) & 0xff;
    const std::uint32_t under = (pixel >> shift) & 0xff;
    mixed |= ((over * alpha + under * (255 - alpha)) / 255) << shift;
  }
  pixel = mixed;
}

void paintGlyph(Image& image, const Glyph& glyph, int pen, int baseline, std::uint32_t rgb) {
  for (int y = 0; y < glyph.height; ++y) {
    for (int x = 0; x < glyph.width; ++x) {
      blend(image, pen + glyph.left + x, baseline - glyph.top + y, rgb,
            glyph.coverage[y * glyph.width + x] / 255.0);
    }
  }
}

}  // namespace flickmux
