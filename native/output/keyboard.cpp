#include "output/keyboard.h"

#include <chrono>
#include <stdexcept>
#include <thread>

namespace flickmux {
namespace {

// Lets a change of focus that one shortcut caused show before the next. Also, tmux takes keys that
// arrive together for a paste, and skips their bindings.
constexpr std::chrono::milliseconds kPause{25};

}  // namespace

void sendKeys(Keyboard& keyboard, std::span<const Shortcut> shortcuts,
              std::optional<std::uint64_t> window) {
  keyboard.check(shortcuts);
  for (std::size_t sent = 0; sent < shortcuts.size(); ++sent) {
    if (sent > 0) std::this_thread::sleep_for(kPause);
    if (window && !keyboard.hasFocus(*window)) {
      const std::string outcome = sent == 0
                                      ? "no keys were sent"
                                      : "sending stopped after " + std::to_string(sent) + " of " +
                                            std::to_string(shortcuts.size()) + " shortcuts";
      throw std::runtime_error("The window in which the gesture began has lost the focus, so " +
                               outcome + ".");
    }
    keyboard.type(shortcuts[sent]);
  }
}

}  // namespace flickmux
