#include "backends/wayland/wayland_surface.h"

#include <pthread.h>

#include <utility>

#include "backends/linux/system_font.h"
#include "output/sheet.h"

namespace flickmux::wayland {
namespace {

// It only says what is wanted, and the session's thread draws as the compositor answers. So no
// call waits or fails, and it works again when the compositor is back.
class WaylandSurface final : public Surface {
 public:
  explicit WaylandSurface(std::shared_ptr<Session> session) : session_(std::move(session)) {}
  ~WaylandSurface() override {
    clearTrail();
    hideHint();
  }

  void prepare() override {
    pthread_setname_np(pthread_self(), "flickmux-draw");
    font_ = loadSystemFont();
  }

  // These points are the hand's. The trail follows the pointer, which the veil hears.
  void extendTrail(Stroke /*points*/) override {
    session_->ifConnected([](Client& client) {
      if (client.veil && !client.trail) client.trail.emplace(client.connection);
    });
  }

  void clearTrail() override {
    session_->ifConnected([](Client& client) { client.trail.reset(); });
  }

  void showHint(const Hint& hint) override {
    std::optional<HintLayer::Canvas> canvas;
    session_->ifConnected([&](Client& client) {
      if (Layer::isOffered(client.connection)) canvas = client.hint.canvas();
    });
    if (!canvas || !font_) return;
    // Outside the lock, as finding a font can take long.
    Image image = paintHint(hint, *font_, canvas->strip, canvas->scale);
    session_->ifConnected([&](Client& client) {
      if (Layer::isOffered(client.connection)) client.hint.show(std::move(image), canvas->scale);
    });
  }

  bool showSheet(const std::u32string& text) override {
    std::optional<HintLayer::Place> place;
    session_->ifConnected([&](Client& client) {
      if (Layer::isOffered(client.connection)) place = client.hint.choosePlace();
      // Of several, the compositor might pick one that is too low for it.
      if (place && !place->output && client.connection.outputs().size() > 1) place.reset();
    });
    if (!place || !font_) return false;
    auto& [output, monitor, strip, scale] = *place;
    // The strip is clear of the pointer, so its opposite stands for that.
    const Point pointer{monitor.width * scale / 2.0,
                        static_cast<double>(monitor.y + monitor.height - strip.y) * scale, 0};
    auto sheet = paintSheet(text, *font_, {0, 0, monitor.width * scale, monitor.height * scale},
                            pointer, scale);
    if (!sheet) return false;
    strip.y = monitor.y + sheet->area.y / scale;
    strip.height = sheet->area.height / scale;
    session_->ifConnected([&](Client& client) {
      if (Layer::isOffered(client.connection)) client.hint.showAt(std::move(sheet->image), *place);
    });
    return true;
  }

  bool isSheetOnScreen() override {
    bool drawn = false;
    session_->ifConnected([&](Client& client) { drawn = client.hint.isDrawn(); });
    return drawn;
  }

  void hideHint() override {
    session_->ifConnected([](Client& client) { client.hint.hide(); });
  }

  void present() override {}

  bool isButtonDown() override {
    bool drawing = false;
    session_->ifConnected([&](Client& client) { drawing = client.veil.has_value(); });
    return drawing;
  }

  void interrupt() override {}

 private:
  std::shared_ptr<Session> session_;
  std::unique_ptr<Font> font_;
};

}  // namespace

std::unique_ptr<Surface> openSurface(std::shared_ptr<Session> session) {
  return std::make_unique<WaylandSurface>(std::move(session));
}

}  // namespace flickmux::wayland
