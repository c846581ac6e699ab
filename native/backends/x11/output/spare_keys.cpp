#include "backends/x11/output/spare_keys.h"

#include <algorithm>
#include <array>
#include <exception>
#include <span>
#include <stdexcept>
#include <utility>

#include "backends/x11/output/await_application.h"

namespace flickmux::x11 {

SpareKeys::SpareKeys(const Screen& screen, std::vector<xcb_keycode_t> keys)
    : screen_(screen), keys_(std::move(keys)) {}

SpareKeys::~SpareKeys() {
  if (touched_ == 0) return;
  try {
    awaitApplication(screen_);
    for (const xcb_keycode_t key : std::span(keys_).first(touched_)) {
      assign(key, XCB_NO_SYMBOL);
    }
    screen_.sync();
  } catch (const std::exception&) {
    // The display has gone, and its layout with it.
    return;
  }
}

// Chromium hears of a key on one connection, and of its meaning on another that may be read later.
bool SpareKeys::announce() { return std::exchange(hasNews_, false) && pingApplication(screen_); }

void SpareKeys::reclaim() {
  if (keys_.empty()) {
    throw std::runtime_error(
        "Your keyboard layout lacks a character of the text, and has no unused key to type it "
        "with, so typing stopped there.");
  }
  awaitApplication(screen_);
  lent_.clear();
}

std::optional<xcb_keycode_t> SpareKeys::keyFor(xcb_keysym_t keysym) {
  if (const auto lent = lent_.find(keysym); lent != lent_.end()) return lent->second;
  if (lent_.size() == keys_.size()) return std::nullopt;
  const xcb_keycode_t key = keys_[lent_.size()];
  assign(key, keysym);
  lent_[keysym] = key;
  hasNews_ = true;
  touched_ = std::max(touched_, lent_.size());
  return key;
}

// On both levels, or the server would take a capital for the shifted form of a small letter.
void SpareKeys::assign(xcb_keycode_t key, xcb_keysym_t keysym) const {
  const std::array keysyms{keysym, keysym};
  xcb_change_keyboard_mapping(screen_.xcb(), 1, key, keysyms.size(), keysyms.data());
}

}  // namespace flickmux::x11
