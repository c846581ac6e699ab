#pragma once

#include <xcb/xcb.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace flickmux::x11 {

// xcb reads 32 bytes, which is more than some of its event structures have.
template <typename Event>
void sendEvent(xcb_connection_t* xcb, xcb_window_t to, std::uint32_t mask, const Event& event) {
  std::array<char, 32> bytes{};
  static_assert(sizeof event <= sizeof bytes);
  std::memcpy(bytes.data(), &event, sizeof event);
  xcb_send_event(xcb, 0, to, mask, bytes.data());
  xcb_flush(xcb);
}

}  // namespace flickmux::x11
