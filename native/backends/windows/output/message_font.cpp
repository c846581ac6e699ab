#include "backends/windows/output/message_font.h"

#include <string>

#include "backends/windows/output/canvas.h"
#include "backends/windows/system.h"

namespace flickmux::windows {
namespace {

std::wstring toUnits(char32_t character) {
  if (character < 0x10000) return {static_cast<wchar_t>(character)};
  const char32_t beyond = character - 0x10000;
  return {static_cast<wchar_t>(0xd800 + (beyond >> 10)),
          static_cast<wchar_t>(0xdc00 + (beyond & 0x3ff))};
}

Owned<HFONT, DeleteObject> openFont(int sizePx) {
  NONCLIENTMETRICSW metrics{};
  metrics.cbSize = sizeof metrics;
  SystemParametersInfoW(SPI_GETNONCLIENTMETRICS, sizeof metrics, &metrics, 0);
  LOGFONTW& font = metrics.lfMessageFont;
  font.lfHeight = -sizePx;
  // ClearType's coloured fringes need an opaque background.
  font.lfQuality = ANTIALIASED_QUALITY;
  return Owned<HFONT, DeleteObject>(require(CreateFontIndirectW(&font), "load the system's font"));
}

}  // namespace

Glyph MessageFont::glyph(char32_t character, int sizePx) {
  const auto font = openFont(sizePx);
  // Room for overhangs, accents and descenders.
  Glyph glyph{.left = -sizePx / 2,
              .top = sizePx * 3 / 2,
              .width = sizePx * 5 / 2,
              .height = sizePx * 2,
              .advance = 0,
              .coverage = {}};
  const Canvas canvas(glyph.width, glyph.height);
  const HDC context = canvas.context();
  SelectObject(context, font.get());
  SetTextColor(context, RGB(255, 255, 255));
  SetBkMode(context, TRANSPARENT);
  SetTextAlign(context, TA_BASELINE);

  const std::wstring text = toUnits(character);
  const auto length = static_cast<int>(text.size());
  SIZE extent{};
  GetTextExtentPoint32W(context, text.data(), length, &extent);
  TextOutW(context, -glyph.left, glyph.top, text.data(), length);
  GdiFlush();

  glyph.advance = extent.cx;
  for (const std::uint32_t pixel : canvas.pixels()) {
    glyph.coverage.push_back(static_cast<std::uint8_t>(pixel >> 8));
  }
  return glyph;
}

}  // namespace flickmux::windows
