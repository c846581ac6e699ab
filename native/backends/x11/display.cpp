#include "backends/x11/display.h"

#include <xcb/xinput.h>
#include <xcb/xtest.h>

#include <stdexcept>
#include <utility>

#include "backends/x11/modifiers.h"

namespace flickmux::x11 {

Display::Display(std::string name)
    : name_(std::move(name)), connection_(xcb_connect(name_.c_str(), nullptr)) {
  if (xcb_connection_has_error(xcb()) != 0) {
    throw std::runtime_error("Cannot connect to X display " + name_ +
                             ". Check that DISPLAY and XAUTHORITY are those of your desktop.");
  }
  const auto* test = xcb_get_extension_data(xcb(), &xcb_test_id);
  const auto* input = xcb_get_extension_data(xcb(), &xcb_input_id);
  checkAlive();
  bool usable = test != nullptr && test->present != 0 && input != nullptr && input->present != 0;
  if (usable) {
    // Raw events keep coming during a grab only to clients that ask for more than 2.0.
    const auto version = own(
        xcb_input_xi_query_version_reply(xcb(), xcb_input_xi_query_version(xcb(), 2, 2), nullptr));
    usable = version &&
             std::pair<int, int>(version->major_version, version->minor_version) >= std::pair(2, 2);
  }
  if (!usable) {
    throw std::runtime_error("X display " + name_ +
                             " lacks XTEST or XInput 2.2, so clicks could not be replayed. "
                             "Enable those extensions in the X server.");
  }
  inputOpcode_ = input->major_opcode;
  firstInputEvent_ = input->first_event;
  for (auto screen = xcb_setup_roots_iterator(xcb_get_setup(xcb())); screen.rem > 0;
       xcb_screen_next(&screen)) {
    roots_.push_back(screen.data->root);
  }
}

void Display::checkAlive() const {
  if (xcb_connection_has_error(xcb()) != 0) {
    throw std::runtime_error("X display " + name_ + " has gone away.");
  }
}

void Display::sync() const {
  own(xcb_get_input_focus_reply(xcb(), xcb_get_input_focus(xcb()), nullptr));
  checkAlive();
}

void Display::grab(const Grab& wanted) {
  if (wanted == grab_) return;
  suspendGrab();
  grab_ = wanted;
  bool refused = false;
  for (const auto cookie : requestGrab()) {
    if (own(xcb_request_check(xcb(), cookie))) refused = true;
  }
  if (refused) {
    suspendGrab();
    grab_ = {};
    throw std::runtime_error(
        "Another program holds mouse button " + std::to_string(wanted.button) + " on X display " +
        name_ + ". Close the other gesture tool, or choose another trigger or modifier.");
  }
}

void Display::resumeGrab() const {
  for (const auto cookie : requestGrab()) {
    xcb_discard_reply(xcb(), cookie.sequence);
  }
}

// The grab is asynchronous: one that froze the pointer would block every click while this process
// is stopped. Motion is reported only while the button is down, so there are no wake-ups at rest.
std::vector<xcb_void_cookie_t> Display::requestGrab() const {
  constexpr auto kEvents =
      XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE | XCB_EVENT_MASK_POINTER_MOTION;
  std::vector<xcb_void_cookie_t> cookies;
  for (const xcb_window_t root : roots_) {
    for (const std::uint32_t state : statesFor(grab_.modifierSets)) {
      cookies.push_back(xcb_grab_button_checked(xcb(), 0, root, kEvents, XCB_GRAB_MODE_ASYNC,
                                                XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE,
                                                grab_.button, state));
    }
  }
  return cookies;
}

void Display::suspendGrab() const {
  if (grab_.button == 0) return;
  for (const xcb_window_t root : roots_) {
    xcb_ungrab_button(xcb(), grab_.button, root, XCB_MOD_MASK_ANY);
  }
}

}  // namespace flickmux::x11
