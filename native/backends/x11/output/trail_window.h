#pragma once

#include <optional>

#include "backends/x11/output/ghost_window.h"

namespace flickmux::x11 {

// The trail is the shape of two plain windows that cover the screen: its edge, and in that its
// core.
class TrailWindow {
 public:
  // For a compositor they sit in a transparent window. A compositor may miss a change to a
  // top-level window's shape, but not one to its contents.
  TrailWindow(const Screen& screen, bool composited);

  void show(const Rect& bounds) const;
  void add(std::span<const Rect> edge, std::span<const Rect> core) const;
  void clear() const;

 private:
  std::optional<GhostWindow> frame_;
  GhostWindow edge_;
  GhostWindow core_;
};

}  // namespace flickmux::x11
