#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "backends/x11/owned.h"
#include "core/input.h"

namespace flickmux::x11 {

// The X.Org server always gives these devices these ids.
inline constexpr std::uint8_t kCorePointer = 2;
inline constexpr std::uint8_t kCoreKeyboard = 3;
inline constexpr std::uint8_t kXTestPointer = 4;

// The presses that the hook takes. The default is none.
struct Grab {
  std::uint8_t button = 0;
  std::set<Modifiers> modifierSets{};

  bool operator==(const Grab&) const = default;
};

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

  // Replaces the grab. Throws, leaving none, if the button is taken.
  void grab(const Grab& wanted);
  // These two queue their requests without waiting, to go around a replay.
  void suspendGrab() const;
  void resumeGrab() const;

 private:
  std::vector<xcb_void_cookie_t> requestGrab() const;

  std::string name_;
  Connection connection_;
  std::vector<xcb_window_t> roots_;
  std::uint8_t inputOpcode_ = 0;
  std::uint8_t firstInputEvent_ = 0;
  Grab grab_;
};

}  // namespace flickmux::x11
