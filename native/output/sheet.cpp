#include "output/sheet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "output/look.h"

namespace flickmux {
namespace {

// In pixels at 96 dpi.
constexpr double kSheetWidth = 960;
constexpr double kSheetTextSize = 16;
constexpr double kRowHeight = 23;
constexpr double kPadding = 18;
constexpr double kCornerRadius = 12;
constexpr double kWrapIndent = 24;
// A space decides what a command does, and an interface font makes it easy to miss.
constexpr double kSpaceWidth = 8;
// A combining mark would otherwise be drawn over the letter before it.
constexpr double kLeastAdvance = 4;

constexpr char32_t kWrapMark = U'\u00bb';

std::u32string numberOf(char32_t character) {
  std::array<char, 16> text{};
  const int length =
      std::snprintf(text.data(), text.size(), "<U+%04X>", static_cast<unsigned>(character));
  return {text.begin(), text.begin() + length};
}

class Layout {
 public:
  Layout(Font& font, double scale, double room) : font_(font), scale_(scale), room_(room) {}

  // False as soon as the text needs more rows than that.
  bool fill(std::u32string_view text, int maxRows) {
    for (const char32_t character : text) {
      if (character == U'\n') {
        ++row_;
        pen_ = 0;
        colour_ = kHintText;
      } else if (glyphOf(character).missing) {
        for (const char32_t digit : numberOf(character))
          add(digit);
      } else {
        add(character);
      }
      if (rows() > maxRows) return false;
    }
    return true;
  }

  int rows() const { return row_ + 1; }
  double width() const { return width_; }

  void paint(Image& image) const {
    for (const auto& [glyph, x, row, rgb] : placed_) {
      const double baseline =
          kPadding + row * kRowHeight + (kRowHeight + 0.72 * kSheetTextSize) / 2;
      paintGlyph(image, *glyph, toPixels(kPadding * scale_ + x), toPixels(baseline * scale_), rgb);
    }
  }

 private:
  struct Placed {
    const Glyph* glyph;
    double x;
    int row;
    std::uint32_t rgb;
  };

  const Glyph& glyphOf(char32_t character) {
    const auto [entry, isNew] = glyphs_.try_emplace(character);
    if (isNew) entry->second = font_.glyph(character, toPixels(kSheetTextSize * scale_));
    return entry->second;
  }

  void add(char32_t character) {
    const Glyph& glyph = glyphOf(character);
    const double overhang = glyph.advance > 0 ? 0 : -glyph.left;
    const double least = (character == U' ' ? kSpaceWidth : kLeastAdvance) * scale_;
    const double advance = std::max(least, glyph.advance > 0 ? glyph.advance : glyph.width);
    if (pen_ + advance > room_) {
      placed_.push_back({&glyphOf(kWrapMark), 0, ++row_, kHintAccent});
      pen_ = kWrapIndent * scale_;
    }
    placed_.push_back({&glyph, pen_ + overhang, row_, colour_});
    pen_ += advance;
    width_ = std::max(width_, pen_);
  }

  Font& font_;
  double scale_;
  double room_;
  std::map<char32_t, Glyph> glyphs_;
  std::vector<Placed> placed_;
  std::uint32_t colour_ = kHintAccent;
  int row_ = 0;
  double pen_ = 0;
  double width_ = 0;
};

// It is opaque, so that no text of the desktop's reads as a part of it.
void paintGround(Image& image, double scale) {
  const double radius = kCornerRadius * scale;
  const int edge = toPixels(radius) + 1;
  image.pixels.assign(static_cast<std::size_t>(image.width) * image.height, 0xff000000 | kHintFill);
  for (int y = 0; y < image.height; ++y) {
    const int fromTop = std::min(y, image.height - 1 - y);
    for (int x = 0; x < image.width; ++x) {
      const int fromSide = std::min(x, image.width - 1 - x);
      if (fromTop > edge && fromSide > edge) continue;
      const double depth = radius - std::hypot(std::max(0.0, radius - fromSide - 0.5),
                                               std::max(0.0, radius - fromTop - 0.5));
      image.pixels[y * image.width + x] = 0;
      blend(image, x, y, kHintFill, coverage(depth));
      blend(image, x, y, kHintAccent, coverage(depth) - coverage(depth - scale));
    }
  }
}

}  // namespace

std::optional<Sheet> paintSheet(const std::u32string& text, Font& font, const Rect& monitor,
                                const Point& pointer, double scale) {
  const double padding = 2 * kPadding * scale;
  // Far enough in to clear a panel or a dock.
  const int inset = monitor.height / 12;
  const double maxRows = (monitor.height - 2 * inset - padding) / (kRowHeight * scale);
  Layout layout(font, scale, std::min(kSheetWidth * scale, monitor.width * 0.9) - padding);
  if (!layout.fill(text, static_cast<int>(maxRows))) return std::nullopt;

  Image image{toPixels(layout.width() + padding),
              toPixels(layout.rows() * kRowHeight * scale + padding),
              {}};
  paintGround(image, scale);
  layout.paint(image);
  Rect area{monitor.x + (monitor.width - image.width) / 2,
            monitor.y + monitor.height - inset - image.height, image.width, image.height};
  const bool isLow = pointer.y > monitor.y + monitor.height / 2.0;
  if (isLow && area.grown(inset).contains(pointer)) area.y = monitor.y + inset;
  return Sheet{std::move(image), area};
}

}  // namespace flickmux
