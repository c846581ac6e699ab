#include "output/look.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace flickmux {
namespace {

// In pixels at 96 dpi.
constexpr double kHeight = 44;
constexpr double kMaxWidth = 560;
constexpr double kTextSize = 17;
constexpr double kTextLeft = 40;
constexpr double kTextRight = 21;
constexpr double kMarkCentre = 24;
constexpr double kPointerClearance = 40;

// White text still has a contrast of 9:1 when the desktop behind it is white.
constexpr double kFillOpacity = 0.9;
// The rim outlines the pill on a dark desktop.
constexpr double kRimOpacity = 0.32;

// Two strokes around the mark's centre. Tones differ in shape as well as in colour.
struct Mark {
  std::uint32_t rgb;
  double radius;
  std::array<Point, 4> ends;
};
constexpr std::array<Mark, 3> kMarks{{
    {kHintAccent, 4.5, {}},
    {0x4ade80, 1.2, {{{-5.5, 0.5, 0}, {-2, 4, 0}, {-2, 4, 0}, {5, -4, 0}}}},
    {0xff8078, 1.2, {{{-4.2, -4.2, 0}, {4.2, 4.2, 0}, {-4.2, 4.2, 0}, {4.2, -4.2, 0}}}},
}};

void paintPill(Image& image, double scale) {
  const double radius = image.height / 2.0;
  const int cap = std::min(image.height / 2 + 1, image.width / 2);
  for (int y = 0; y < image.height; ++y) {
    const auto row = image.pixels.begin() + static_cast<std::ptrdiff_t>(y) * image.width;
    for (int x = 0; x < cap; ++x) {
      const double depth = radius - distance({x + 0.5, y + 0.5, 0}, {radius, radius, 0});
      blend(image, x, y, kHintFill, kFillOpacity * coverage(depth));
      blend(image, x, y, kHintText, kRimOpacity * (coverage(depth) - coverage(depth - scale)));
      row[image.width - 1 - x] = row[x];
    }
    std::fill(row + cap, row + image.width - cap, row[cap - 1]);
  }
}

void paintMark(Image& image, const Mark& mark, double scale) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < toPixels(kTextLeft * scale); ++x) {
      const Point at{(x + 0.5) / scale - kMarkCentre, (y + 0.5 - image.height / 2.0) / scale, 0};
      const double away = std::min(distanceToSegment(at, mark.ends[0], mark.ends[1]),
                                   distanceToSegment(at, mark.ends[2], mark.ends[3]));
      blend(image, x, y, mark.rgb, coverage((mark.radius - away) * scale));
    }
  }
}

struct Line {
  std::vector<Glyph> glyphs;
  double width = 0;

  void add(Glyph glyph) {
    width += glyph.advance;
    glyphs.push_back(std::move(glyph));
  }
};

Line layOut(const std::u32string& text, Font& font, int size, double room) {
  Line line;
  for (const char32_t character : text) {
    line.add(font.glyph(character, size));
    if (line.width <= room) continue;
    Glyph ellipsis = font.glyph(U'\u2026', size);
    while (!line.glyphs.empty() && line.width + ellipsis.advance > room) {
      line.width -= line.glyphs.back().advance;
      line.glyphs.pop_back();
    }
    line.add(std::move(ellipsis));
    break;
  }
  return line;
}

}  // namespace

Rect placeHint(const Rect& monitor, const Point& pointer, double scale,
               const std::optional<Rect>& current) {
  const int width = std::min(toPixels(kMaxWidth * scale), monitor.width * 9 / 10);
  const int height = toPixels(kHeight * scale);
  const int x = monitor.x + (monitor.width - width) / 2;
  // Far enough in to clear a panel or a dock.
  const int inset = monitor.height / 8;
  const Rect low{x, monitor.y + monitor.height - inset - height, width, height};
  const Rect high{x, monitor.y + inset, width, height};
  const auto [first, second] = current == high ? std::pair(high, low) : std::pair(low, high);
  return first.grown(toPixels(kPointerClearance * scale)).contains(pointer) ? second : first;
}

Image paintHint(const Hint& hint, Font& font, const Rect& strip, double scale) {
  const int size = toPixels(kTextSize * scale);
  const double padding = (kTextLeft + kTextRight) * scale;
  const Line line = layOut(hint.text, font, size, strip.width - padding);
  Image image{toPixels(line.width + padding), strip.height, {}};
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  paintPill(image, scale);
  paintMark(image, kMarks.at(static_cast<std::size_t>(hint.tone)), scale);

  // Capitals are about 0.72 of the size in height, and are what the eye centres.
  const int baseline = toPixels((image.height + 0.72 * size) / 2);
  double pen = kTextLeft * scale;
  for (const Glyph& glyph : line.glyphs) {
    paintGlyph(image, glyph, toPixels(pen), baseline, kHintText);
    pen += glyph.advance;
  }
  return image;
}

}  // namespace flickmux
