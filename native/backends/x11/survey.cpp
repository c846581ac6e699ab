#include "backends/x11/survey.h"

#include "backends/x11/display.h"
#include "backends/x11/windows.h"

namespace flickmux::x11 {
namespace {

// Some lockers have a window for each monitor. A menu grabs too, but is smaller than any monitor.
constexpr int kSmallestMonitorWidth = 800;
constexpr int kSmallestMonitorHeight = 600;

// A large window that the window manager does not know, while the keyboard is grabbed. A locker
// holds the pointer too, which is why the x11 back end's own grab never has to ask.
bool lockerShown(xcb_connection_t* xcb, xcb_window_t root) {
  const auto pointer = own(xcb_query_pointer_reply(xcb, xcb_query_pointer(xcb, root), nullptr));
  if (!pointer || pointer->child == XCB_NONE) return false;

  const xcb_window_t window = pointer->child;
  const auto attributes =
      own(xcb_get_window_attributes_reply(xcb, xcb_get_window_attributes(xcb, window), nullptr));
  const auto size = own(xcb_get_geometry_reply(xcb, xcb_get_geometry(xcb, window), nullptr));
  if (!attributes || attributes->override_redirect == 0 || !size ||
      size->width < kSmallestMonitorWidth || size->height < kSmallestMonitorHeight) {
    return false;
  }

  // The server reports another's grab before it objects to a window that is not mapped, so this
  // asks without ever taking the keyboard.
  const xcb_window_t unmapped = xcb_generate_id(xcb);
  xcb_create_window(xcb, 0, unmapped, root, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, 0, nullptr);
  const auto cookie = xcb_grab_keyboard(xcb, 0, unmapped, XCB_CURRENT_TIME, XCB_GRAB_MODE_ASYNC,
                                        XCB_GRAB_MODE_ASYNC);
  const auto grab = own(xcb_grab_keyboard_reply(xcb, cookie, nullptr));
  return grab && grab->status == XCB_GRAB_STATUS_ALREADY_GRABBED;
}

}  // namespace

bool survey(const std::string& display, Pipeline& pipeline) {
  const Display connected(display);
  Windows windows(connected, pipeline);
  windows.refresh();
  pipeline.setFocused(windows.focused());
  return !windows.pointerExcluded() && !lockerShown(connected.xcb(), connected.roots().front());
}

}  // namespace flickmux::x11
