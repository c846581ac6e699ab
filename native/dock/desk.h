#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/x11/owned.h"
#include "dock/placement.h"

namespace flickmux::dock {

using Words = std::vector<std::uint32_t>;

// A property of 32-bit values. One that is missing has no type.
struct Property {
  xcb_atom_t type = XCB_NONE;
  Words words{};

  bool operator==(const Property&) const = default;
};

// Window managers obey a pager, where they may refuse an application.
inline constexpr std::uint32_t kAsPager = 2;

// The display that DISPLAY names, and its window manager. Any window may have gone at any time:
// a question about it then has an empty answer, and a request no effect.
class Desk {
 public:
  Desk();

  xcb_connection_t* xcb() const { return connection_.get(); }
  xcb_window_t root() const { return root_; }
  // A window of this connection's, which is never shown.
  xcb_window_t own() const { return own_; }
  xcb_atom_t atom(const std::string& name);

  // Whether there has been an event since the last call. Throws once the server has gone.
  bool takeNews();
  void watch(xcb_window_t window) const;
  // Gives up after some seconds, as the window manager may be stuck.
  void waitUntil(const std::function<bool()>& isDone);
  // Returns when the window manager has dealt with all that came before.
  void settle();

  Property read(xcb_window_t window, const std::string& name);
  void write(xcb_window_t window, const std::string& name, const Property& property);
  bool hasState(xcb_window_t window, const std::string& state);
  // On the screen, and without its frame.
  std::optional<Rect> bounds(xcb_window_t window) const;
  // The part of a window that is only the shadow which it draws itself.
  Insets shadow(xcb_window_t window);
  bool isManaged(xcb_window_t window);
  bool isInView(xcb_window_t window);
  // The managed window that this is, or lies in. XCB_NONE if there is none.
  xcb_window_t managedAround(xcb_window_t window);
  xcb_window_t active();
  // Managed or not.
  Words topLevels();

  void ask(xcb_window_t window, const std::string& type, std::initializer_list<std::uint32_t> data);
  void activate(xcb_window_t window);
  // A window manager takes it away, and still reckons with it.
  int borderOfWithdrawn(xcb_window_t window) const;
  // Of a managed window, by its own gravity. With another, openbox lets it jump later.
  void place(xcb_window_t window, const Rect& bounds);
  // Of a withdrawn one.
  void configure(xcb_window_t window, const Rect& bounds) const;
  // Takes it from the screen and the window manager, which reads its properties anew at `manage`.
  void withdraw(xcb_window_t window);
  // Puts it back, and leaves the focus where it is. What lies above `below` stays above it too.
  void manage(xcb_window_t window, xcb_window_t below);

 private:
  bool drain();

  x11::Connection connection_;
  xcb_window_t root_ = XCB_NONE;
  xcb_window_t own_ = XCB_NONE;
  std::map<std::string, xcb_atom_t> atoms_;
  int ownWidth_ = 1;
  bool hasNews_ = false;
};

}  // namespace flickmux::dock
