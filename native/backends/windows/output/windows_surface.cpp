#include <algorithm>
#include <optional>

#include "backends/windows/output/layered_window.h"
#include "backends/windows/output/message_font.h"
#include "backends/windows/output/trail.h"
#include "backends/windows/output/windows_output.h"
#include "backends/windows/system.h"
#include "output/look.h"
#include "output/sheet.h"

namespace flickmux::windows {
namespace {

// Windows exist only while they show something: the overlay's thread reads no messages as it
// sleeps, and a window that does not answer holds up every broadcast on the desktop.
class WindowsSurface final : public Surface {
 public:
  void prepare() override { useRealPixels(); }

  void extendTrail(Stroke points) override {
    if (!trail_) trail_.emplace(points.front());
    trail_->extend(points);
    if (strip_) drawHint(false);
  }

  void clearTrail() override { trail_.reset(); }

  void showHint(const Hint& hint) override {
    hint_ = hint;
    drawHint(true);
  }

  bool showSheet(const std::u32string& text) override {
    const auto place = findPointer();
    if (!place) return false;
    const auto sheet = paintSheet(text, font_, place->monitor, place->pointer, place->scale);
    if (!sheet) return false;
    display(sheet->image, sheet->area);
    strip_.reset();
    return true;
  }

  void hideHint() override {
    hintWindow_.reset();
    strip_.reset();
  }

  void present() override { dispatchMessages(); }

  // A withheld press never reaches the system's button state. The hook ends every stroke that it
  // begins, and cancels it if JavaScript stalls, so a trail that is still there is being drawn.
  bool isButtonDown() override { return trail_.has_value(); }

  // No call here waits for another process.
  void interrupt() override {}

 private:
  struct Place {
    Rect monitor;
    Point pointer;
    double scale;
  };

  static std::optional<Place> findPointer() {
    POINT pointer{};
    GetCursorPos(&pointer);
    const RECT monitor = boundsOf(MonitorFromPoint(pointer, MONITOR_DEFAULTTONEAREST));
    if (IsRectEmpty(&monitor)) return std::nullopt;
    return Place{
        {monitor.left, monitor.top, monitor.right - monitor.left, monitor.bottom - monitor.top},
        {static_cast<double>(pointer.x), static_cast<double>(pointer.y), 0},
        scaleAt(pointer)};
  }

  void drawHint(bool changed) {
    const auto place = findPointer();
    if (!place) return;
    const Rect strip = placeHint(place->monitor, place->pointer, place->scale, strip_);
    if (!changed && strip == strip_) return;
    strip_ = strip;

    const Image image = paintHint(hint_, font_, strip, place->scale);
    display(image, {strip.x + (strip.width - image.width) / 2, strip.y, image.width, image.height});
  }

  void display(const Image& image, const Rect& area) {
    const Canvas canvas(image.width, image.height);
    std::ranges::copy(image.pixels, canvas.pixels().begin());
    if (!hintWindow_) hintWindow_.emplace();
    hintWindow_->show(canvas, area);
  }

  MessageFont font_;
  std::optional<Trail> trail_;
  Hint hint_;
  // Set while the hint is shown, and the strip only if it has one line.
  std::optional<LayeredWindow> hintWindow_;
  std::optional<Rect> strip_;
};

}  // namespace

std::unique_ptr<Surface> openSurface() { return std::make_unique<WindowsSurface>(); }

}  // namespace flickmux::windows
