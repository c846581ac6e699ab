#pragma once

#include "backends/windows/output/canvas.h"
#include "backends/windows/system.h"
#include "output/geometry.h"

namespace flickmux::windows {

// A picture above all windows that takes no clicks and no focus, and has no taskbar button.
class LayeredWindow {
 public:
  LayeredWindow();

  // The canvas holds premultiplied ARGB, and is as large as the area.
  void show(const Canvas& canvas, const Rect& area, BYTE opacity = 255) const;

 private:
  Owned<HWND, DestroyWindow> window_;
};

}  // namespace flickmux::windows
