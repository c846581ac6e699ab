#pragma once

#include <xcb/xcb.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "backends/x11/owned.h"
#include "core/exclusions.h"

namespace flickmux::x11 {

constexpr std::uint32_t kMaxTextBytes = 4096;
constexpr std::uint32_t kMaxListBytes = 1 << 20;

// Empty if the property is missing, or the window has gone.
template <typename Values>
Values property(xcb_connection_t* xcb, xcb_window_t window, xcb_atom_t name,
                std::uint32_t maxBytes) {
  using Value = typename Values::value_type;
  const auto reply = own(xcb_get_property_reply(
      xcb, xcb_get_property(xcb, 0, window, name, XCB_ATOM_ANY, 0, maxBytes / 4), nullptr));
  if (!reply || reply->format != 8 * sizeof(Value)) return {};
  const auto* first = static_cast<const Value*>(xcb_get_property_value(reply.get()));
  return Values(first, first + reply->value_len);
}

inline std::vector<std::uint32_t> list(xcb_connection_t* xcb, xcb_window_t window,
                                       xcb_atom_t name) {
  return property<std::vector<std::uint32_t>>(xcb, window, name, kMaxListBytes);
}

// The title, class and instance. `netWmName` is the atom _NET_WM_NAME.
inline Window readNames(xcb_connection_t* xcb, xcb_window_t id, xcb_atom_t netWmName) {
  const auto text = [&](xcb_atom_t name) {
    return property<std::string>(xcb, id, name, kMaxTextBytes);
  };
  Window window{.id = id, .title = text(netWmName)};
  if (window.title.empty()) window.title = text(XCB_ATOM_WM_NAME);
  std::istringstream names(text(XCB_ATOM_WM_CLASS));
  std::getline(names, window.instance, '\0');
  std::getline(names, window.className, '\0');
  return window;
}

}  // namespace flickmux::x11
