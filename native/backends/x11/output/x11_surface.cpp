#include "backends/x11/output/x11_surface.h"

#include <pthread.h>
#include <sys/socket.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "backends/linux/system_font.h"
#include "backends/x11/output/hint_window.h"
#include "backends/x11/output/trail_window.h"
#include "output/look.h"
#include "output/sheet.h"

namespace flickmux::x11 {
namespace {

class X11Surface : public Surface {
 public:
  explicit X11Surface(Screen screen)
      : screen_(std::move(screen)),
        socket_(xcb_get_file_descriptor(screen_.xcb())),
        hintWindow_(screen_) {}

  void prepare() override {
    pthread_setname_np(pthread_self(), "flickmux-draw");
    font_ = loadSystemFont();
  }

  void extendTrail(Stroke points) override {
    if (trail_ == nullptr) beginTrail();
    std::vector<Rect> edge;
    std::vector<Rect> core;
    for (const Point& point : points) {
      if (!bounds_.contains(point)) continue;
      const Point from = tip_.value_or(point);
      addThickLine(edge, from, point, kTrailEdge.radius * scale_);
      addThickLine(core, from, point, kTrailCore.radius * scale_);
      tip_ = point;
    }
    trail_->add(edge, core);
    if (strip_ && tip_) {
      const Rect strip = place(*tip_);
      if (strip != *strip_) drawHint(strip);
    }
  }

  void clearTrail() override {
    if (trail_ != nullptr) std::exchange(trail_, nullptr)->clear();
    tip_.reset();
  }

  void showHint(const Hint& hint) override {
    if (!font_) return;
    if (!strip_ && !tip_) measureScreen();
    hint_ = hint;
    drawHint(place(pointer()));
  }

  bool showSheet(const std::u32string& text) override {
    if (!font_) return false;
    if (!tip_) measureScreen();
    const Point at = pointer();
    const auto sheet = paintSheet(text, *font_, monitorAt(at), at, scale_);
    if (!sheet) return false;
    hintWindow_.show(sheet->image, sheet->area);
    strip_.reset();
    return true;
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
  // Asked afresh for each gesture, which costs less than waking for every change to them.
  void measureScreen() {
    bounds_ = screen_.bounds();
    monitors_ = screen_.monitors();
    scale_ = screen_.scale();
  }

  void beginTrail() {
    measureScreen();
    const bool composited = screen_.hasCompositor();
    trail_ = &trails_.try_emplace(composited, screen_, composited).first->second;
    trail_->show(bounds_);
  }

  Point pointer() const {
    const auto reply = screen_.pointer();
    return {static_cast<double>(reply->root_x), static_cast<double>(reply->root_y), 0};
  }

  Rect monitorAt(const Point& pointer) const {
    const auto under = std::ranges::find_if(
        monitors_, [&](const Rect& monitor) { return monitor.contains(pointer); });
    return under == monitors_.end() ? monitors_.front() : *under;
  }

  Rect place(const Point& pointer) const {
    return placeHint(monitorAt(pointer), pointer, scale_, strip_);
  }

  void drawHint(const Rect& strip) {
    hintWindow_.show(paintHint(hint_, *font_, strip, scale_), strip);
    strip_ = strip;
  }

  Screen screen_;
  int socket_;
  // By whether there is a compositor, which can start or stop between two strokes.
  std::map<bool, TrailWindow> trails_;
  const TrailWindow* trail_ = nullptr;
  HintWindow hintWindow_;
  std::unique_ptr<Font> font_;

  Rect bounds_;
  std::vector<Rect> monitors_;
  double scale_ = 1;

  Hint hint_;
  // These two are set while the trail and a one-line hint are shown.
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
