#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "dock/desk.h"
#include "dock/original.h"
#include "dock/placement.h"

namespace flickmux::dock {

// What a window does about the focus. One that is Active takes it from its host when it appears.
enum class Focus : std::uint8_t { Beside, Active, Take };

// An application's window, for as long as it is docked or hidden.
class Guest {
 public:
  // Free: it is the user's again. Closed: its application has withdrawn or destroyed it.
  enum class Fate : std::uint8_t { Kept, Free, Closed };

  Guest(Desk& desk, xcb_window_t window, std::uint32_t keeper);

  void show(xcb_window_t host, const Area& area, Focus focus);
  void hide();
  void giveBack();
  // Brings it in step with its host. Unless it is Kept, no more may be asked of it.
  Fate follow();
  bool isDocked() const { return dockedOn_ != XCB_NONE; }

 private:
  Rect hostBounds();
  void measure();
  Rect wantedBounds();
  void dress();
  void appear();
  void disappear();
  void keepInPlace();

  Desk& desk_;
  xcb_window_t window_;
  bool wantsFocus_;
  Original original_;
  int border_;
  // XCB_NONE while it is to be hidden.
  xcb_window_t host_ = XCB_NONE;
  // XCB_NONE while it is withdrawn, as it also is when its host is out of view.
  xcb_window_t dockedOn_ = XCB_NONE;
  Area area_;
  Insets insets_;
  Focus focus_ = Focus::Beside;
  // Where it was, and where it was asked to go. A window manager that refuses is not asked again.
  std::optional<std::pair<Rect, Rect>> asked_;
};

}  // namespace flickmux::dock
