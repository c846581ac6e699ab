#include "dock/keeper.h"

#include <sstream>
#include <stdexcept>

namespace flickmux::dock {
namespace {

// A keeper owns this selection for as long as it is connected.
xcb_atom_t signOfLife(Desk& desk, std::uint32_t keeper) {
  return desk.atom("_FLICKMUX_DOCK_" + std::to_string(keeper));
}

std::string news(const std::string& word, xcb_window_t window) {
  return word + " " + std::to_string(window) + "\n";
}

Area readArea(std::istream& words) {
  Area area;
  std::string unit;
  words >> unit >> area.view.width >> area.view.height >> area.cell.width >> area.cell.height >>
      area.part.x >> area.part.y >> area.part.width >> area.part.height;
  if (!words || area.view.width < 1 || area.view.height < 1) {
    throw std::runtime_error("An order has no area.");
  }
  area.unit = unit == "cell" ? Unit::Cell : Unit::Pixel;
  return area;
}

Focus focusOf(const std::string& word) {
  if (word == "take") return Focus::Take;
  return word == "active" ? Focus::Active : Focus::Beside;
}

}  // namespace

bool isKeeping(Desk& desk, std::uint32_t keeper) {
  const auto cookie = xcb_get_selection_owner(desk.xcb(), signOfLife(desk, keeper));
  const auto reply = x11::own(xcb_get_selection_owner_reply(desk.xcb(), cookie, nullptr));
  return reply && reply->owner != XCB_NONE;
}

void giveBackOrphans(Desk& desk) {
  // Those that the server has just mapped are on their way into frames.
  desk.settle();
  for (const xcb_window_t window : desk.topLevels()) {
    const auto original = Original::find(desk, window);
    if (!original || isKeeping(desk, original->keeper())) continue;
    desk.watch(window);
    original->giveBack();
  }
}

Keeper::Keeper(Desk& desk, std::uint32_t id) : desk_(desk), id_(id) {
  giveBackOrphans(desk);
  xcb_set_selection_owner(desk.xcb(), desk.own(), signOfLife(desk, id), XCB_CURRENT_TIME);
}

std::string Keeper::obey(const std::string& order) {
  std::istringstream words(order);
  std::string verb;
  xcb_window_t window = XCB_NONE;
  words >> verb >> window;
  if (verb == "release") {
    giveBack(window);
  } else if (verb == "hide") {
    Guest* guest = hold(window);
    if (guest == nullptr) return news("lost", window);
    guest->hide();
  } else if (verb == "show") {
    xcb_window_t claimed = XCB_NONE;
    xcb_window_t seen = XCB_NONE;
    std::string focus;
    words >> claimed >> seen >> focus;
    const Area area = readArea(words);
    xcb_window_t host = desk_.managedAround(claimed);
    if (host == XCB_NONE) host = desk_.managedAround(seen);
    if (host == XCB_NONE || host == window || guests_.contains(host)) {
      giveBack(window);
      return news("hostless", window);
    }
    Guest* guest = hold(window);
    if (guest == nullptr) return news("lost", window);
    guest->show(host, area, focusOf(focus));
  }
  return {};
}

std::string Keeper::follow() {
  std::string lines;
  for (auto each = guests_.begin(); each != guests_.end();) {
    const Guest::Fate fate = each->second.follow();
    if (fate == Guest::Fate::Closed) lines += news("closed", each->first);
    each = fate == Guest::Fate::Kept ? std::next(each) : guests_.erase(each);
  }
  const auto active = guests_.find(desk_.active());
  const xcb_window_t focused =
      active != guests_.end() && active->second.isDocked() ? active->first : XCB_NONE;
  if (focused != std::exchange(focused_, focused)) lines += news("focused", focused);
  return lines;
}

void Keeper::giveAllBack() {
  while (!guests_.empty())
    giveBack(guests_.begin()->first);
}

Guest* Keeper::hold(xcb_window_t window) {
  if (const auto held = guests_.find(window); held != guests_.end()) return &held->second;
  if (const auto original = Original::find(desk_, window)) {
    if (isKeeping(desk_, original->keeper())) return nullptr;
    original->giveBack();
  }
  if (!desk_.isManaged(window)) return nullptr;
  return &guests_.try_emplace(window, desk_, window, id_).first->second;
}

void Keeper::giveBack(xcb_window_t window) {
  if (auto held = guests_.extract(window)) held.mapped().giveBack();
}

}  // namespace flickmux::dock
