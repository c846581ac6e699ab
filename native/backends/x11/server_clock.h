#pragma once

#include <xcb/xcb.h>

#include <chrono>
#include <cstdint>

namespace flickmux::x11 {

// The server's own timestamps, which stay true when this thread runs late.
class ServerClock {
 public:
  double stamp(xcb_timestamp_t time) {
    // The 32-bit timestamp wraps every 49 days.
    ms_ += static_cast<std::int32_t>(time - last_);
    last_ = time;
    seenAt_ = Clock::now();
    return ms_;
  }

  double now() const {
    return ms_ + std::chrono::duration<double, std::milli>(Clock::now() - seenAt_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  double ms_ = 0;
  xcb_timestamp_t last_ = 0;
  Clock::time_point seenAt_;
};

}  // namespace flickmux::x11
