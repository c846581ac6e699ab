#include "backends/x11/output/x11_desktop.h"

#include "backends/x11/output/screen.h"
#include "backends/x11/output/send_event.h"
#include "backends/x11/properties.h"

namespace flickmux::x11 {
namespace {

class X11Desktop : public Desktop {
 public:
  explicit X11Desktop(const std::string& display)
      : screen_(display), activeWindow_(screen_.atom("_NET_ACTIVE_WINDOW")) {}

  std::vector<Window> windows() override {
    const xcb_atom_t name = screen_.atom("_NET_WM_NAME");
    std::vector<Window> found;
    for (const xcb_window_t id : list(xcb(), screen_.root(), screen_.atom("_NET_CLIENT_LIST"))) {
      found.push_back(readNames(xcb(), id, name));
    }
    return found;
  }

  // The window manager's word lags behind the server's, which decides where keys go.
  std::uint64_t focused() override {
    const auto active = list(xcb(), screen_.root(), activeWindow_);
    if (active.empty()) return XCB_NONE;
    return screen_.isWithin(screen_.inputFocus(), active.front()) ? active.front() : 0;
  }

  void requestFocus(std::uint64_t window) override {
    // Window managers obey a pager, where they may refuse an application.
    constexpr std::uint32_t kFromPager = 2;
    xcb_client_message_event_t message{};
    message.response_type = XCB_CLIENT_MESSAGE;
    message.format = 32;
    message.window = static_cast<xcb_window_t>(window);
    message.type = activeWindow_;
    message.data.data32[0] = kFromPager;
    sendEvent(xcb(), screen_.root(),
              XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY, message);
  }

 private:
  xcb_connection_t* xcb() const { return screen_.xcb(); }

  Screen screen_;
  xcb_atom_t activeWindow_;
};

}  // namespace

std::unique_ptr<Desktop> openDesktop(const std::string& display) {
  return std::make_unique<X11Desktop>(display);
}

}  // namespace flickmux::x11
