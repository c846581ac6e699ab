#include "backends/x11/output/ghost_window.h"

#include <array>
#include <vector>

namespace flickmux::x11 {

GhostWindow::GhostWindow(const Screen& screen, xcb_window_t parent, std::uint8_t depth,
                         xcb_visualid_t visual)
    : screen_(screen), id_(xcb_generate_id(screen.xcb())) {
  using namespace std::string_view_literals;
  constexpr auto kClass = "flickmux\0flickmux\0"sv;
  xcb_connection_t* xcb = screen.xcb();

  // A window of another depth than its parent needs its own colour map and border colour.
  xcb_colormap_t colours = XCB_COPY_FROM_PARENT;
  if (visual != XCB_COPY_FROM_PARENT) {
    colours = xcb_generate_id(xcb);
    xcb_create_colormap(xcb, XCB_COLORMAP_ALLOC_NONE, colours, parent, visual);
  }
  const std::array<std::uint32_t, 3> values{0, 1, colours};
  xcb_create_window(xcb, depth, id_, parent, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, visual,
                    XCB_CW_BORDER_PIXEL | XCB_CW_OVERRIDE_REDIRECT | XCB_CW_COLORMAP,
                    values.data());
  xcb_shape_rectangles(xcb, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, XCB_CLIP_ORDERING_UNSORTED, id_,
                       0, 0, 0, nullptr);
  reshape(XCB_SHAPE_SO_SET, {});
  xcb_change_property(xcb, XCB_PROP_MODE_REPLACE, id_, XCB_ATOM_WM_CLASS, XCB_ATOM_STRING, 8,
                      kClass.size(), kClass.data());
  // Compositors tend to give a dragged icon no shadow and no animation.
  setProperty("_NET_WM_WINDOW_TYPE", XCB_ATOM_ATOM, screen.atom("_NET_WM_WINDOW_TYPE_DND"));
  // 2 asks the compositor to stay on, although the trail's window covers the screen.
  setProperty("_NET_WM_BYPASS_COMPOSITOR", XCB_ATOM_CARDINAL, 2);
}

void GhostWindow::fill(std::uint32_t pixel) const {
  xcb_change_window_attributes(screen_.xcb(), id_, XCB_CW_BACK_PIXEL, &pixel);
}

void GhostWindow::reshape(xcb_shape_op_t operation, std::span<const Rect> rows) const {
  std::vector<xcb_rectangle_t> rectangles;
  rectangles.reserve(rows.size());
  for (const Rect& row : rows) {
    rectangles.push_back({static_cast<std::int16_t>(row.x), static_cast<std::int16_t>(row.y),
                          static_cast<std::uint16_t>(row.width),
                          static_cast<std::uint16_t>(row.height)});
  }
  xcb_shape_rectangles(screen_.xcb(), operation, XCB_SHAPE_SK_BOUNDING, XCB_CLIP_ORDERING_UNSORTED,
                       id_, 0, 0, rectangles.size(), rectangles.data());
}

void GhostWindow::show(const Rect& area) const {
  const std::array<std::int32_t, 5> values{area.x, area.y, area.width, area.height,
                                           XCB_STACK_MODE_ABOVE};
  xcb_configure_window(screen_.xcb(), id_,
                       XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
                           XCB_CONFIG_WINDOW_HEIGHT | XCB_CONFIG_WINDOW_STACK_MODE,
                       values.data());
  xcb_map_window(screen_.xcb(), id_);
}

void GhostWindow::hide() const { xcb_unmap_window(screen_.xcb(), id_); }

void GhostWindow::setProperty(std::string_view name, xcb_atom_t type, std::uint32_t value) const {
  xcb_change_property(screen_.xcb(), XCB_PROP_MODE_REPLACE, id_, screen_.atom(name), type, 32, 1,
                      &value);
}

}  // namespace flickmux::x11
