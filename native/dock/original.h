#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "dock/desk.h"

namespace flickmux::dock {

// WM_NORMAL_HINTS: how long it is, and the flags that make a window manager keep a window's place.
inline constexpr std::size_t kHintWords = 18;
inline constexpr std::uint32_t kUserPlaced = 1 | 2;

// How a window was before it was docked. This is kept in a property of the window itself, so that
// any process can give it back. A new form of it needs a new name.
class Original {
 public:
  // Withdraws the window. `keeper` is the process that answers for it.
  static Original take(Desk& desk, xcb_window_t window, std::uint32_t keeper);
  static std::optional<Original> find(Desk& desk, xcb_window_t window);

  std::uint32_t keeper() const { return keeper_; }

  // Withdraws the window, and leaves it so that mapping it is all that it needs. The X server does
  // that when this connection closes, however it does.
  void park() const;
  // The window is as it was, and nobody's.
  void giveBack() const;
  // The same for one that its application has shown or withdrawn, and that stays so.
  void letGo() const;

 private:
  // What docking changes, or a window manager deletes from a withdrawn window.
  static constexpr std::array kNames{"WM_NORMAL_HINTS", "_NET_WM_STATE", "_NET_WM_DESKTOP",
                                     "_MOTIF_WM_HINTS", "WM_TRANSIENT_FOR"};

  Original(Desk& desk, xcb_window_t window) : desk_(desk), window_(window) {}

  const Property& hints() const { return properties_[0]; }
  bool hadState(const std::string& state) const;
  void store() const;
  void moveBack() const;

  Desk& desk_;
  xcb_window_t window_;
  std::uint32_t keeper_ = 0;
  Rect onScreen_;
  // Where the window manager left it: with no frame, and no longer maximised.
  Rect withdrawn_;
  std::array<Property, kNames.size()> properties_;
};

}  // namespace flickmux::dock
