#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "dock/desk.h"
#include "dock/guest.h"

namespace flickmux::dock {

// Holds windows for one service. main.cpp lists its orders and its news.
class Keeper {
 public:
  // `id` is its process's.
  Keeper(Desk& desk, std::uint32_t id);

  // Each returns the lines that the service is to be told.
  std::string obey(const std::string& order);
  std::string follow();
  void giveAllBack();

 private:
  // Null if it has gone, or is another keeper's.
  Guest* hold(xcb_window_t window);
  void giveBack(xcb_window_t window);

  Desk& desk_;
  std::uint32_t id_;
  std::map<xcb_window_t, Guest> guests_;
  xcb_window_t focused_ = XCB_NONE;
};

bool isKeeping(Desk& desk, std::uint32_t keeper);

// Gives back every window whose keeper has died.
void giveBackOrphans(Desk& desk);

}  // namespace flickmux::dock
