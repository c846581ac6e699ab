#pragma once

#include <xcb/xcb.h>

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "backends/x11/output/screen.h"

namespace flickmux::x11 {

// Gives unused key codes a meaning for a while, which is X's only way to type a character that the
// layout lacks. An application asks the server what a key means only when it gets to that key, so
// the meaning has to last until then. The destructor waits for that, and takes it away.
class SpareKeys {
 public:
  SpareKeys(const Screen& screen, std::vector<xcb_keycode_t> keys);
  ~SpareKeys();

  // A key that types this now, or nothing if all are lent.
  std::optional<xcb_keycode_t> keyFor(xcb_keysym_t keysym);
  // Lets the application learn the meanings that are new. True if that took a wait.
  bool announce();
  // Blocks until all can be lent anew. Throws if the keyboard has none to spare.
  void reclaim();

 private:
  void assign(xcb_keycode_t key, xcb_keysym_t keysym) const;

  const Screen& screen_;
  std::vector<xcb_keycode_t> keys_;
  std::map<xcb_keysym_t, xcb_keycode_t> lent_;
  // How many of the keys have ever been lent.
  std::size_t touched_ = 0;
  bool hasNews_ = false;
};

}  // namespace flickmux::x11
