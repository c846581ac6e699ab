#include "dock/placement.h"

#include <algorithm>

namespace flickmux::dock {
namespace {

// More than this beside a page is a side panel, and no border.
constexpr int kWidestBorder = 12;
// What xterm leaves around its cells. VTE leaves 1.
constexpr int kPadding = 2;

// A browser's bars are above the page, and its border is as thick below it as beside it.
Insets aroundPage(const Size& page, const Size& window) {
  const int spareWidth = std::max(window.width - page.width, 0);
  const int spareHeight = std::max(window.height - page.height, 0);
  const int border = spareWidth <= 2 * kWidestBorder ? spareWidth / 2 : 0;
  const int bottom = std::min(border, spareHeight);
  return {border, spareHeight - bottom, spareWidth - border, bottom};
}

// Its bars are above the cells, and what is too little for another cell is below and to the right.
// A scroll bar may be on either side, and so counts as cells.
Insets aroundSteps(const HostShape& host) {
  const auto& [size, base, step] = host;
  const int padding = std::min({base.width / 2, base.height / 2, kPadding});
  return {padding, base.height - padding, padding + (size.width - base.width) % step.width,
          padding + (size.height - base.height) % step.height};
}

// A terminal that takes any size centres its cells, unless it has bars above them.
Insets aroundCells(const Size& view, const Size& cell, const Size& window) {
  const int spareWidth = std::max(window.width - view.width * cell.width, 0);
  const int spareHeight = std::max(window.height - view.height * cell.height, 0);
  const bool hasBars = spareHeight > spareWidth + cell.height;
  const int bottom = hasBars ? std::min(cell.height, spareHeight / 2) : (spareHeight + 1) / 2;
  return {spareWidth / 2, spareHeight - bottom, (spareWidth + 1) / 2, bottom};
}

Insets plus(const Insets& margin, const Area& area, const Size& unit) {
  const Rect& part = area.part;
  return {margin.left + part.x * unit.width, margin.top + part.y * unit.height,
          margin.right + (area.view.width - part.x - part.width) * unit.width,
          margin.bottom + (area.view.height - part.y - part.height) * unit.height};
}

}  // namespace

Rect Insets::inside(const Rect& outer) const {
  return {outer.x + left, outer.y + top, std::max(outer.width - left - right, 1),
          std::max(outer.height - top - bottom, 1)};
}

Rect Insets::around(const Rect& inner) const {
  return Insets{-left, -top, -right, -bottom}.inside(inner);
}

Insets insetsOf(const Area& area, const HostShape& host) {
  if (area.unit == Unit::Pixel) return plus(aroundPage(area.view, host.size), area, {1, 1});
  // On a scaled screen every window has steps of 2 or 3.
  if (host.step.width > 3 && host.step.height > 3) return plus(aroundSteps(host), area, host.step);
  const Size guess{host.size.width / area.view.width, host.size.height / area.view.height};
  const Size cell = area.cell.height > 0 ? area.cell : guess;
  return plus(aroundCells(area.view, cell, host.size), area, cell);
}

}  // namespace flickmux::dock
