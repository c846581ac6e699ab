#include "backends/x11/output/x11_keyboard.h"

#include <xcb/xtest.h>

#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "backends/x11/output/keymap.h"
#include "backends/x11/output/screen.h"
#include "backends/x11/output/spare_keys.h"
#include "backends/x11/output/xkb.h"

namespace flickmux::x11 {
namespace {

void fakeKey(const Screen& screen, std::uint8_t type, xcb_keycode_t key) {
  xcb_test_fake_input(screen.xcb(), type, key, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
}

// All that has to be known before a key is pressed.
struct Moment {
  bool grabbed = false;
  xcb_window_t active = XCB_NONE;
  xcb_window_t focus = XCB_NONE;
  std::vector<xcb_keycode_t> heldModifiers{};
  std::uint8_t group = 0;
  std::uint8_t lockedGroup = 0;
  std::uint8_t locks = 0;
};

class X11Keyboard : public Keyboard {
 public:
  explicit X11Keyboard(Screen screen)
      : screen_(std::move(screen)),
        keymap_(screen_),
        spare_(screen_, keymap_.spareKeys()),
        activeWindow_(screen_.atom("_NET_ACTIVE_WINDOW")) {}

  // The server may drop the last requests of a connection that has closed.
  ~X11Keyboard() override {
    if (unsynced_) own(xcb_get_input_focus_reply(xcb(), xcb_get_input_focus(xcb()), nullptr));
  }

  void check(std::span<const Shortcut> shortcuts) override {
    for (const Shortcut& shortcut : shortcuts) {
      keymap_.find(shortcut, 0);
    }
    moment_.reset();
    if (now().grabbed) {
      throw std::runtime_error(
          "A menu, a screen locker or another program holds the keyboard, so no keys were sent.");
    }
  }

  bool hasFocus(std::uint64_t window) override {
    if (now().active != XCB_NONE && now().active != window) return false;
    // The window manager's word lags behind the server's, and may outlast the window.
    xcb_window_t focus = now().focus;
    if (plainlyHasFocus(window)) return true;
    // With no window manager, keys go to the window under the pointer.
    if (focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus == screen_.root()) {
      focus = screen_.pointer()->child;
    }
    return screen_.isWithin(focus, window);
  }

  void type(const Shortcut& shortcut) override {
    strike(keymap_.find(shortcut, now().group));
    finish();
  }

  std::size_t typeCharacters(std::u32string_view characters) override {
    std::vector<Chord> chords;
    for (const char32_t character : characters) {
      if (const auto chord = keymap_.find(character, now().group)) {
        chords.push_back(*chord);
      } else if (const auto key = spare_.keyFor(keysymOf(character))) {
        chords.push_back({{*key}, now().group});
      } else {
        break;
      }
    }
    if (chords.empty()) {
      spare_.reclaim();
    } else if (spare_.announce()) {
      chords.clear();
    }
    for (const Chord& chord : chords) {
      strike(chord);
    }
    finish();
    return chords.size();
  }

  // Whatever would outdate a Moment then sends an event: a grab, too, takes the focus away.
  void watch() override {
    constexpr std::uint16_t kParts = XCB_XKB_STATE_PART_MODIFIER_BASE |
                                     XCB_XKB_STATE_PART_MODIFIER_LOCK |
                                     XCB_XKB_STATE_PART_GROUP_STATE | XCB_XKB_STATE_PART_GROUP_LOCK;
    xcb_xkb_select_events_details_t details{};
    details.affectState = details.stateDetails = kParts;
    xcb_xkb_select_events_aux(xcb(), XCB_XKB_ID_USE_CORE_KBD, XCB_XKB_EVENT_TYPE_STATE_NOTIFY, 0, 0,
                              0, 0, &details);
    const xcb_window_t focus = screen_.inputFocus();
    const std::uint32_t events = XCB_EVENT_MASK_FOCUS_CHANGE;
    const bool isWindow = focus != XCB_NONE && focus != XCB_INPUT_FOCUS_POINTER_ROOT;
    xcb_change_window_attributes(xcb(), isWindow ? focus : screen_.root(), XCB_CW_EVENT_MASK,
                                 &events);
    finish();
    watching_ = now().focus == focus;
  }

  bool typeAtOnce(const Shortcut& shortcut, std::optional<std::uint64_t> window) override {
    if (!std::exchange(watching_, false) || own(xcb_poll_for_event(xcb())) ||
        xcb_connection_has_error(xcb()) != 0 || now().grabbed ||
        (window && !plainlyHasFocus(*window))) {
      return false;
    }
    strike(keymap_.find(shortcut, now().group));
    xcb_flush(xcb());
    unsynced_ = true;
    return true;
  }

 private:
  xcb_connection_t* xcb() const { return screen_.xcb(); }

  // The usual case, which takes no further question.
  bool plainlyHasFocus(std::uint64_t window) {
    return now().active == window && screen_.haveSameClient(now().focus, now().active);
  }

  // One round trip, which serves until something is typed: a gesture is waiting.
  Moment& now() {
    if (moment_) return *moment_;
    const auto grab = screen_.askAboutGrab();
    const auto focus =
        xcb_get_property(xcb(), 0, screen_.root(), activeWindow_, XCB_ATOM_WINDOW, 0, 1);
    const auto input = xcb_get_input_focus(xcb());
    const auto keys = xcb_query_keymap(xcb());
    const auto layout = xcb_xkb_get_state(xcb(), XCB_XKB_ID_USE_CORE_KBD);

    Moment moment{.grabbed = screen_.isKeyboardGrabbed(grab)};
    const auto active = screen_.expect(xcb_get_property_reply(xcb(), focus, nullptr));
    if (active->format == 32 && active->value_len == 1) {
      moment.active = *static_cast<const xcb_window_t*>(xcb_get_property_value(active.get()));
    }
    moment.focus = screen_.expect(xcb_get_input_focus_reply(xcb(), input, nullptr))->focus;
    const auto down = screen_.expect(xcb_query_keymap_reply(xcb(), keys, nullptr));
    for (int key = 0; key < 256; ++key) {
      const bool isDown = ((down->keys[key / 8] >> (key % 8)) & 1) != 0;
      if (isDown && keymap_.isModifier(key)) moment.heldModifiers.push_back(key);
    }
    const auto state = screen_.expect(xcb_xkb_get_state_reply(xcb(), layout, nullptr));
    moment.group = state->group;
    moment.lockedGroup = state->lockedGroup;
    // NumLock (Mod2) changes none of the keys that can be sent, so it is left alone.
    moment.locks = state->lockedMods & ~XCB_MOD_MASK_2;
    return moment_.emplace(std::move(moment));
  }

  // All of this leaves in one write, so even a process that is killed leaves no key down.
  void strike(const Chord& chord) {
    Moment& moment = now();
    // They are not pressed again afterwards: one that the user let go meanwhile would stick.
    for (const xcb_keycode_t key : std::exchange(moment.heldModifiers, {})) {
      fakeKey(screen_, XCB_KEY_RELEASE, key);
    }
    const bool unlocks = moment.locks != 0 || chord.group != moment.group;
    if (unlocks) setLocks(moment.locks, 0, chord.group);
    for (const xcb_keycode_t key : chord.keys) {
      fakeKey(screen_, XCB_KEY_PRESS, key);
    }
    for (const xcb_keycode_t key : std::vector(chord.keys.rbegin(), chord.keys.rend())) {
      fakeKey(screen_, XCB_KEY_RELEASE, key);
    }
    if (unlocks) setLocks(moment.locks, moment.locks, moment.lockedGroup);
  }

  void finish() {
    moment_.reset();
    screen_.sync();
  }

  void setLocks(std::uint8_t affected, std::uint8_t locked, std::uint8_t group) const {
    xcb_xkb_latch_lock_state(xcb(), XCB_XKB_ID_USE_CORE_KBD, affected, locked, 1, group, 0, 0, 0);
  }

  Screen screen_;
  Keymap keymap_;
  SpareKeys spare_;
  xcb_atom_t activeWindow_;
  std::optional<Moment> moment_;
  bool watching_ = false;
  bool unsynced_ = false;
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
