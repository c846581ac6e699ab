#pragma once

#include <map>
#include <utility>

#include "backends/windows/output/canvas.h"
#include "backends/windows/output/layered_window.h"
#include "core/stroke.h"
#include "output/look.h"

namespace flickmux::windows {

// One stroke, drawn on small square windows that open as it reaches them. A window over all
// monitors would take tens of megabytes, and the taskbar would take it for a full-screen program.
class Trail {
 public:
  explicit Trail(const Point& start);

  void extend(Stroke points);

 private:
  static constexpr int kTileSize = 256;

  struct Tile {
    Canvas canvas{kTileSize, kTileSize};
    LayeredWindow window;
    bool changed = false;
  };

  void paint(const Point& to, const TrailLayer& layer);

  double scale_;
  Point tip_;
  // By their top left corners.
  std::map<std::pair<int, int>, Tile> tiles_;
};

}  // namespace flickmux::windows
