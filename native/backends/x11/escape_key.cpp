#include "backends/x11/escape_key.h"

#include <xcb/xinput.h>
#include <xcb/xtest.h>

#include <algorithm>
#include <utility>

#include "backends/x11/modifiers.h"

namespace flickmux::x11 {
namespace {

constexpr xcb_keysym_t kEscapeKeysym = 0xff1b;

std::vector<std::uint8_t> findEscapeKeys(xcb_connection_t* xcb) {
  const xcb_setup_t* setup = xcb_get_setup(xcb);
  const std::size_t count = setup->max_keycode - setup->min_keycode + 1;
  const auto layout = own(xcb_get_keyboard_mapping_reply(
      xcb, xcb_get_keyboard_mapping(xcb, setup->min_keycode, count), nullptr));
  std::vector<std::uint8_t> keycodes;
  for (std::size_t key = 0; layout && key < count; ++key) {
    const xcb_keysym_t plain =
        xcb_get_keyboard_mapping_keysyms(layout.get())[key * layout->keysyms_per_keycode];
    if (plain == kEscapeKeysym) keycodes.push_back(setup->min_keycode + key);
  }
  return keycodes;
}

}  // namespace

EscapeKey::EscapeKey(const Display& display) : display_(display) { readLayout(); }

void EscapeKey::readLayout() {
  auto keycodes = findEscapeKeys(display_.xcb());
  if (keycodes == keycodes_) return;
  std::set<Modifiers> all = taken_;
  all.insert(kPanicModifiers);
  ungrab(all);
  keycodes_ = std::move(keycodes);
  grab(all);
}

bool EscapeKey::isEscape(std::uint8_t keycode) const {
  return std::find(keycodes_.begin(), keycodes_.end(), keycode) != keycodes_.end();
}

void EscapeKey::take(const std::set<Modifiers>& sets) {
  std::set<Modifiers> parts;
  for (const Modifiers set : sets) {
    for (Modifiers part = 0; part <= set; ++part) {
      if ((part & set) == part && part != kPanicModifiers) parts.insert(part);
    }
  }
  if (parts == taken_) return;
  ungrab(taken_);
  taken_ = std::move(parts);
  grab(taken_);
}

void EscapeKey::replay(std::uint8_t keycode) const {
  ungrab(taken_);
  for (const int type : {XCB_KEY_PRESS, XCB_KEY_RELEASE}) {
    xcb_test_fake_input(display_.xcb(), type, keycode, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
  }
  grab(taken_);
}

void EscapeKey::grab(const std::set<Modifiers>& sets) const {
  if (sets.empty()) return;
  const auto states = statesFor(sets);
  const std::uint32_t events =
      XCB_INPUT_XI_EVENT_MASK_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_KEY_RELEASE;
  for (const xcb_window_t root : display_.roots()) {
    for (const std::uint8_t keycode : keycodes_) {
      const auto cookie = xcb_input_xi_passive_grab_device(
          display_.xcb(), XCB_CURRENT_TIME, root, XCB_NONE, keycode, kCoreKeyboard, states.size(),
          1, XCB_INPUT_GRAB_TYPE_KEYCODE, XCB_INPUT_GRAB_MODE_22_ASYNC,
          XCB_INPUT_GRAB_MODE_22_ASYNC, 0, &events, states.data());
      xcb_discard_reply(display_.xcb(), cookie.sequence);
    }
  }
}

void EscapeKey::ungrab(const std::set<Modifiers>& sets) const {
  if (sets.empty()) return;
  const auto states = statesFor(sets);
  for (const xcb_window_t root : display_.roots()) {
    for (const std::uint8_t keycode : keycodes_) {
      xcb_input_xi_passive_ungrab_device(display_.xcb(), root, keycode, kCoreKeyboard,
                                         states.size(), XCB_INPUT_GRAB_TYPE_KEYCODE, states.data());
    }
  }
}

}  // namespace flickmux::x11
