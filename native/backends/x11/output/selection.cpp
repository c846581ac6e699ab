#include "backends/x11/output/selection.h"

#include <poll.h>

namespace flickmux::x11 {

xcb_window_t createTransferWindow(const Screen& screen) {
  const xcb_window_t window = xcb_generate_id(screen.xcb());
  const std::uint32_t events = XCB_EVENT_MASK_PROPERTY_CHANGE;
  xcb_create_window(screen.xcb(), 0, window, screen.root(), 0, 0, 1, 1, 0,
                    XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK, &events);
  return window;
}

Event nextEvent(const Screen& screen, std::optional<Clock::time_point> deadline) {
  xcb_flush(screen.xcb());
  if (!deadline) return screen.expect(xcb_wait_for_event(screen.xcb()));
  for (auto now = Clock::now(); now < *deadline; now = Clock::now()) {
    auto* event = xcb_poll_for_event(screen.xcb());
    if (event != nullptr || xcb_connection_has_error(screen.xcb()) != 0)
      return screen.expect(event);
    pollfd socket{xcb_get_file_descriptor(screen.xcb()), POLLIN, 0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - now);
    poll(&socket, 1, static_cast<int>(left.count()));
  }
  return nullptr;
}

}  // namespace flickmux::x11
