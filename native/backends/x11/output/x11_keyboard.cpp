#include "backends/x11/output/x11_keyboard.h"

#include <xcb/xtest.h>

#include <stdexcept>
#include <utility>
#include <vector>

#include "backends/x11/output/keymap.h"
#include "backends/x11/output/screen.h"
#include "backends/x11/output/xkb.h"

namespace flickmux::x11 {
namespace {

void fakeKey(const Screen& screen, std::uint8_t type, xcb_keycode_t key) {
  xcb_test_fake_input(screen.xcb(), type, key, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
}

class X11Keyboard : public Keyboard {
 public:
  explicit X11Keyboard(Screen screen) : screen_(std::move(screen)), keymap_(screen_) {}

  void check(std::span<const Shortcut> shortcuts) override {
    for (const Shortcut& shortcut : shortcuts) {
      keymap_.find(shortcut, 0);
    }
    if (isGrabbed()) {
      throw std::runtime_error(
          "A menu, a screen locker or another program holds the keyboard, so no keys were sent.");
    }
  }

  bool hasFocus(std::uint64_t window) override {
    if (const xcb_window_t active = activeWindow(); active != XCB_NONE) return active == window;
    xcb_window_t focus = screen_.inputFocus();
    // With no window manager, keys go to the window under the pointer.
    if (focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus == screen_.root()) {
      focus = screen_.pointer()->child;
    }
    return screen_.isWithin(focus, window);
  }

  void type(const Shortcut& shortcut) override {
    releaseModifiers();
    const auto state = screen_.expect(
        xcb_xkb_get_state_reply(xcb(), xcb_xkb_get_state(xcb(), XCB_XKB_ID_USE_CORE_KBD), nullptr));
    const Chord chord = keymap_.find(shortcut, state->group);
    // NumLock (Mod2) changes none of the keys that can be sent, so it is left alone.
    const std::uint8_t locks = state->lockedMods & ~XCB_MOD_MASK_2;
    const bool switches = chord.group != state->group;

    // All of this leaves in one write, so even a process that is killed leaves no key down.
    if (locks != 0 || switches) setLocks(locks, 0, chord.group);
    for (const xcb_keycode_t key : chord.keys) {
      fakeKey(screen_, XCB_KEY_PRESS, key);
    }
    for (const xcb_keycode_t key : std::vector(chord.keys.rbegin(), chord.keys.rend())) {
      fakeKey(screen_, XCB_KEY_RELEASE, key);
    }
    if (locks != 0 || switches) setLocks(locks, locks, state->lockedGroup);
    screen_.sync();
  }

 private:
  xcb_connection_t* xcb() const { return screen_.xcb(); }

  xcb_window_t activeWindow() const {
    const auto cookie = xcb_get_property(xcb(), 0, screen_.root(),
                                         screen_.atom("_NET_ACTIVE_WINDOW"), XCB_ATOM_WINDOW, 0, 1);
    const auto reply = screen_.expect(xcb_get_property_reply(xcb(), cookie, nullptr));
    if (reply->format != 32 || reply->value_len != 1) return XCB_NONE;
    return *static_cast<const xcb_window_t*>(xcb_get_property_value(reply.get()));
  }

  // A grab for an unmapped window always fails and so disturbs nobody, but it says why it failed.
  bool isGrabbed() const {
    const xcb_window_t window = xcb_generate_id(xcb());
    xcb_create_window(xcb(), 0, window, screen_.root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                      XCB_COPY_FROM_PARENT, 0, nullptr);
    const auto cookie = xcb_grab_keyboard(xcb(), 0, window, XCB_CURRENT_TIME, XCB_GRAB_MODE_ASYNC,
                                          XCB_GRAB_MODE_ASYNC);
    return screen_.expect(xcb_grab_keyboard_reply(xcb(), cookie, nullptr))->status ==
           XCB_GRAB_STATUS_ALREADY_GRABBED;
  }

  // They are not pressed again afterwards: one that the user let go meanwhile would stick.
  void releaseModifiers() const {
    const auto down =
        screen_.expect(xcb_query_keymap_reply(xcb(), xcb_query_keymap(xcb()), nullptr));
    for (int key = 0; key < 256; ++key) {
      const bool isDown = ((down->keys[key / 8] >> (key % 8)) & 1) != 0;
      if (isDown && keymap_.isModifier(key)) fakeKey(screen_, XCB_KEY_RELEASE, key);
    }
  }

  void setLocks(std::uint8_t affected, std::uint8_t locked, std::uint8_t group) const {
    xcb_xkb_latch_lock_state(xcb(), XCB_XKB_ID_USE_CORE_KBD, affected, locked, 1, group, 0, 0, 0);
  }

  Screen screen_;
  Keymap keymap_;
};

}  // namespace

std::unique_ptr<Keyboard> openKeyboard(const std::string& display) {
  Screen screen(display);
  screen.require(xcb_test_id, "XTEST");
  screen.require(xcb_xkb_id, "XKEYBOARD");
  screen.expect(xcb_xkb_use_extension_reply(screen.xcb(), xcb_xkb_use_extension(screen.xcb(), 1, 0),
                                            nullptr));
  // Each keyboard can have its own layout, and the server shows that of the last one used.
  // Releasing a key that no keyboard has makes that the XTest keyboard, and reaches no window.
  fakeKey(screen, XCB_KEY_RELEASE, xcb_get_setup(screen.xcb())->min_keycode);
  return std::make_unique<X11Keyboard>(std::move(screen));
}

}  // namespace flickmux::x11
