#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

namespace flickmux::x11 {

struct Disconnect {
  void operator()(xcb_connection_t* connection) const { xcb_disconnect(connection); }
};
using Connection = std::unique_ptr<xcb_connection_t, Disconnect>;

// xcb hands out replies, events and errors from malloc.
struct Free {
  void operator()(void* block) const { std::free(block); }
};

template <typename T>
std::unique_ptr<T, Free> own(T* block) {
  return std::unique_ptr<T, Free>(block);
}

}  // namespace flickmux::x11
