#pragma once

#include <cstdint>
#include <vector>

#include "output/font.h"

namespace flickmux {

// Premultiplied ARGB.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels;
};

int toPixels(double length);

// How much of a pixel is covered when its centre is `depth` inside an edge.
double coverage(double depth);

// What lies outside the image is left out.
void blend(Image& image, int x, int y, std::uint32_t rgb, double opacity);
void paintGlyph(Image& image, const Glyph& glyph, int pen, int baseline, std::uint32_t rgb);

}  // namespace flickmux
