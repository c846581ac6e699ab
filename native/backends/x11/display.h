#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <string>
#include <vector>

#include "backends/x11/owned.h"

namespace flickmux::x11 {

// A connection to an X server that has XTest and XInput 2, and the passive grab on it.
class Display {
 public:
  explicit Display(std::string name);

  xcb_connection_t* xcb() const { return connection_.get(); }
  const std::vector<xcb_window_t>& roots() const { return roots_; }
  std::uint8_t inputOpcode() const { return inputOpcode_; }
  std::uint8_t firstInputEvent() const { return firstInputEvent_; }

  // Throws once the server has gone.
  void checkAlive() const;
  // Returns when the server has processed every request, and its events so far have been read.
  void sync() const;

  // Replaces the grab; 0 leaves none. Throws, keeping the old one, if the button is taken.
  void grab(std::uint8_t button);
  // These two queue their requests without waiting, to go around a replay.
  void suspendGrab() const { ungrab(grabbed_); }
  void resumeGrab() const;

 private:
  std::vector<xcb_void_cookie_t> requestGrab(std::uint8_t button) const;
  void ungrab(std::uint8_t button) const;

  std::string name_;
  Connection connection_;
  std::vector<xcb_window_t> roots_;
  std::uint8_t inputOpcode_ = 0;
  std::uint8_t firstInputEvent_ = 0;
  std::uint8_t grabbed_ = 0;
};

}  // namespace flickmux::x11
