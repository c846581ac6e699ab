#include "backends/x11/output/trail_window.h"

#include "output/look.h"

namespace flickmux::x11 {
namespace {

// 85%.
constexpr std::uint32_t kOpacity = 0xd9000000;
constexpr std::uint32_t kSolid = 0xff000000;

std::uint32_t rootPixel(const Screen& screen, std::uint32_t rgb) {
  const auto channel = [rgb](int shift) { return ((rgb >> shift) & 0xff) * 0x101; };
  const auto cookie = xcb_alloc_color(screen.xcb(), screen.info().default_colormap, channel(16),
                                      channel(8), channel(0));
  return screen.expect(xcb_alloc_color_reply(screen.xcb(), cookie, nullptr))->pixel;
}

std::optional<GhostWindow> makeFrame(const Screen& screen, bool composited) {
  if (!composited) return std::nullopt;
  return GhostWindow(screen, screen.root(), kArgbDepth, screen.argbVisual());
}

}  // namespace

TrailWindow::TrailWindow(const Screen& screen, bool composited)
    : frame_(makeFrame(screen, composited)),
      edge_(screen, frame_ ? frame_->id() : screen.root()),
      core_(screen, edge_.id()) {
  edge_.fill(frame_ ? kSolid | kTrailEdge.rgb : rootPixel(screen, kTrailEdge.rgb));
  core_.fill(frame_ ? kSolid | kTrailCore.rgb : rootPixel(screen, kTrailCore.rgb));
  if (frame_) {
    frame_->fill(0);
    frame_->setProperty("_NET_WM_WINDOW_OPACITY", XCB_ATOM_CARDINAL, kOpacity);
  }
}

void TrailWindow::show(const Rect& bounds) const {
  core_.show(bounds);
  edge_.show(bounds);
  if (frame_) {
    frame_->reshape(XCB_SHAPE_SO_SET, {&bounds, 1});
    frame_->show(bounds);
  }
}

void TrailWindow::add(std::span<const Rect> edge, std::span<const Rect> core) const {
  // The core first, while the edge still hides it, so that the new part never flashes white.
  core_.reshape(XCB_SHAPE_SO_UNION, core);
  edge_.reshape(XCB_SHAPE_SO_UNION, edge);
}

void TrailWindow::clear() const {
  (frame_ ? *frame_ : edge_).hide();
  edge_.reshape(XCB_SHAPE_SO_SET, {});
  core_.reshape(XCB_SHAPE_SO_SET, {});
}

}  // namespace flickmux::x11
