#pragma once

#include <xcb/shape.h>

#include <span>

#include "backends/x11/output/screen.h"

namespace flickmux::x11 {

// A window that is seen but never touched: the window manager ignores it, and the pointer passes
// through. It shows only its background within its shape, which the server repaints by itself.
class GhostWindow {
 public:
  // Unmapped, with an empty shape. The defaults are the parent's depth and visual.
  GhostWindow(const Screen& screen, xcb_window_t parent, std::uint8_t depth = XCB_COPY_FROM_PARENT,
              xcb_visualid_t visual = XCB_COPY_FROM_PARENT);

  xcb_window_t id() const { return id_; }
  void fill(std::uint32_t pixel) const;
  void reshape(xcb_shape_op_t operation, std::span<const Rect> rows) const;
  // Moves it, and maps it above everything else.
  void show(const Rect& area) const;
  void hide() const;
  void setProperty(std::string_view name, xcb_atom_t type, std::uint32_t value) const;

 private:
  const Screen& screen_;
  xcb_window_t id_;
};

}  // namespace flickmux::x11
