#include "backends/x11/output/x11_surface.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backends/x11/output/ghost_window.h"
#include "backends/x11/output/hint_window.h"
#include "backends/x11/output/system_font.h"
#include "output/look.h"

namespace flickmux::x11 {
namespace {

// 85%. Only a compositor acts on it.
constexpr std::uint32_t kTrailOpacity = 0xd9000000;

// The trail is the shape of two plain windows that cover the screen: its edge, and in that its
// core.
class X11Surface : public Surface {
 public:
  explicit X11Surface(Screen screen)
      : screen_(std::move(screen)),
        socket_(xcb_get_file_descriptor(screen_.xcb())),
        edge_(screen_, screen_.root()),
        core_(screen_, edge_.id()),
        hintWindow_(screen_) {
    fill(edge_, kTrailEdge.rgb);
    fill(core_, kTrailCore.rgb);
    edge_.setProperty("_NET_WM_WINDOW_OPACITY", XCB_ATOM_CARDINAL, kTrailOpacity);
  }

  void prepare() override {
    try {
      font_ = loadSystemFont();
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr,
                   "flickmux cannot show hints: %s. Install FreeType, fontconfig and a font.\n",
                   error.what());
    }
  }

  void extendTrail(Stroke points) override {
    if (!tip_) beginTrail();
    std::vector<Rect> edge;
    std::vector<Rect> core;
    for (const Point& point : points) {
      if (!bounds_.contains(point)) continue;
      const Point from = tip_.value_or(point);
      addThickLine(edge, from, point, kTrailEdge.radius * scale_);
      addThickLine(core, from, point, kTrailCore.radius * scale_);
      tip_ = point;
    }
    // The core first, while the edge still hides it, so that the new part never flashes white.
    core_.reshape(XCB_SHAPE_SO_UNION, core);
    edge_.reshape(XCB_SHAPE_SO_UNION, edge);
    if (strip_ && tip_) {
      const Rect strip = place(*tip_);
      if (strip != *strip_) drawHint(strip);
    }
  }

  void clearTrail() override {
    edge_.hide();
    edge_.reshape(XCB_SHAPE_SO_SET, {});
    core_.reshape(XCB_SHAPE_SO_SET, {});
    tip_.reset();
  }

  void showHint(const Hint& hint) override {
    if (!font_) return;
    if (!strip_ && !tip_) measureScreen();
    hint_ = hint;
    const auto pointer = screen_.pointer();
    drawHint(
        place({static_cast<double>(pointer->root_x), static_cast<double>(pointer->root_y), 0}));
  }

  void hideHint() override {
    hintWindow_.hide();
    strip_.reset();
  }

  void present() override { screen_.sync(); }

  bool isButtonDown() override {
    return (screen_.pointer()->mask & (XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3)) != 0;
  }

  void interrupt() override { shutdown(socket_, SHUT_RDWR); }

 private:
  void fill(const GhostWindow& window, std::uint32_t rgb) const {
    const auto channel = [rgb](int shift) { return ((rgb >> shift) & 0xff) * 0x101; };
    const auto cookie = xcb_alloc_color(screen_.xcb(), screen_.info().default_colormap, channel(16),
                                        channel(8), channel(0));
    const auto colour = screen_.expect(xcb_alloc_color_reply(screen_.xcb(), cookie, nullptr));
    xcb_change_window_attributes(screen_.xcb(), window.id(), XCB_CW_BACK_PIXEL, &colour->pixel);
  }

  // Asked afresh for each gesture, which costs less than waking for every change to them.
  void measureScreen() {
    bounds_ = screen_.bounds();
    monitors_ = screen_.monitors();
    scale_ = screen_.scale();
  }

  void beginTrail() {
    measureScreen();
    core_.show(bounds_);
    edge_.show(bounds_);
  }

  Rect place(const Point& pointer) const {
    const auto under = std::ranges::find_if(
        monitors_, [&](const Rect& monitor) { return monitor.contains(pointer); });
    return placeHint(under == monitors_.end() ? monitors_.front() : *under, pointer, scale_,
                     strip_);
  }

  void drawHint(const Rect& strip) {
    hintWindow_.show(paintHint(hint_, *font_, strip, scale_), strip);
    strip_ = strip;
  }

  Screen screen_;
  int socket_;
  GhostWindow edge_;
  GhostWindow core_;
  HintWindow hintWindow_;
  std::unique_ptr<Font> font_;

  Rect bounds_;
  std::vector<Rect> monitors_;
  double scale_ = 1;

  Hint hint_;
  // These two are set while the trail and the hint are shown.
  std::optional<Point> tip_;
  std::optional<Rect> strip_;
};

}  // namespace

std::unique_ptr<Surface> openSurface(const std::string& display) {
  Screen screen(display);
  screen.require(xcb_shape_id, "SHAPE");
  screen.require(xcb_render_id, "RENDER");
  return std::make_unique<X11Surface>(std::move(screen));
}

}  // namespace flickmux::x11
