#include "backends/windows/output/trail.h"

#include <vector>

namespace flickmux::windows {
namespace {

// 85%.
constexpr BYTE kOpacity = 217;
constexpr std::uint32_t kSolid = 0xff000000;

}  // namespace

Trail::Trail(const Point& start)
    : scale_(scaleAt({static_cast<LONG>(start.x), static_cast<LONG>(start.y)})), tip_(start) {}

void Trail::extend(Stroke points) {
  for (const Point& point : points) {
    paint(point, kTrailEdge);
    paint(point, kTrailCore);
    tip_ = point;
  }
  for (auto& [corner, tile] : tiles_) {
    if (!std::exchange(tile.changed, false)) continue;
    tile.window.show(tile.canvas, {corner.first, corner.second, kTileSize, kTileSize}, kOpacity);
  }
}

void Trail::paint(const Point& to, const TrailLayer& layer) {
  std::vector<Rect> rows;
  addThickLine(rows, tip_, to, layer.radius * scale_);
  for (const Rect& row : rows) {
    for (int x = row.x; x < row.x + row.width; ++x) {
      // Masks round down on a monitor to the left of or above the main one too.
      const int column = x & (kTileSize - 1);
      const int line = row.y & (kTileSize - 1);
      Tile& tile = tiles_[{x - column, row.y - line}];
      std::uint32_t& pixel = tile.canvas.pixels()[line * kTileSize + column];
      if (pixel != (kSolid | kTrailCore.rgb)) pixel = kSolid | layer.rgb;
      tile.changed = true;
    }
  }
}

}  // namespace flickmux::windows
