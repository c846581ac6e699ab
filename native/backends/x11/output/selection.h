#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/x11/output/screen.h"

// What reading and owning the clipboard share. X stores no clipboard: the program that owns the
// selection writes each format, when asked, to a property of the asker's window.
namespace flickmux::x11 {

using Clock = std::chrono::steady_clock;
using Event = std::unique_ptr<xcb_generic_event_t, Free>;

struct Format {
  xcb_atom_t target = XCB_NONE;
  xcb_atom_t type = XCB_NONE;
  // 8, 16 or 32.
  std::uint8_t unitBits = 8;
  std::string bytes{};
};
using Formats = std::vector<Format>;

// Never shown. Changes to its properties are reported.
xcb_window_t createTransferWindow(const Screen& screen);

// Null once the deadline, if any, has passed. Throws when the server has gone.
Event nextEvent(const Screen& screen, std::optional<Clock::time_point> deadline);

// Null if the event is of another type.
template <typename Specific>
const Specific* eventAs(const Event& event, std::uint8_t type) {
  // The top bit marks an event that a client sent.
  if ((event->response_type & 0x7f) != type) return nullptr;
  return reinterpret_cast<const Specific*>(event.get());
}

}  // namespace flickmux::x11
