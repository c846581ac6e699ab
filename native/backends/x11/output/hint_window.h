#pragma once

#include <xcb/render.h>

#include <chrono>
#include <optional>

#include "backends/x11/output/ghost_window.h"
#include "output/look.h"

namespace flickmux::x11 {

// Shows a translucent image. A compositor blends it with the desktop; without one it is blended
// with a copy of what was on the screen when it appeared.
class HintWindow {
 public:
  explicit HintWindow(const Screen& screen);

  void show(const Image& image, const Rect& strip);
  void hide();

 private:
  struct Formats {
    xcb_render_pictformat_t root = XCB_NONE;
    xcb_render_pictformat_t argb = XCB_NONE;
  };

  // A pixmap in the server, and the handle by which RENDER knows it.
  class Canvas {
   public:
    Canvas(const Screen& screen, std::uint8_t depth, xcb_render_pictformat_t format, int width,
           int height);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    xcb_connection_t* const xcb;
    const xcb_pixmap_t pixmap;
    const xcb_render_picture_t picture;
    const xcb_gcontext_t context;
  };

  static Formats findFormats(const Screen& screen);
  void moveTo(const Rect& strip);
  void display(const GhostWindow& window, const Canvas& canvas, const Image& image,
               const Rect& area);

  const Screen& screen_;
  Formats formats_;
  GhostWindow opaque_;
  std::optional<GhostWindow> translucent_;
  const GhostWindow* shown_ = nullptr;
  Rect strip_;
  // Absent under a compositor.
  std::optional<Canvas> backdrop_;
  std::chrono::steady_clock::time_point hiddenAt_;
};

}  // namespace flickmux::x11
