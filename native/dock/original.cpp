#include "dock/original.h"

#include <span>

#include "backends/x11/properties.h"

namespace flickmux::dock {
namespace {

// The keeper, two rectangles, and then each property's type, length and words.
constexpr const char* kRecord = "_FLICKMUX_ORIGINAL";
constexpr std::size_t kHeadWords = 9;
constexpr std::uint32_t kIconic = 3;

Rect rectOf(std::span<const std::uint32_t> words) {
  return {static_cast<int>(words[0]), static_cast<int>(words[1]), static_cast<int>(words[2]),
          static_cast<int>(words[3])};
}

}  // namespace

Original Original::take(Desk& desk, xcb_window_t window, std::uint32_t keeper) {
  Original original(desk, window);
  desk.watch(window);
  original.keeper_ = keeper;
  original.onScreen_ = original.withdrawn_ = desk.bounds(window).value_or(Rect{});
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    original.properties_[index] = desk.read(window, kNames[index]);
  }
  original.store();
  xcb_change_save_set(desk.xcb(), XCB_SET_MODE_INSERT, window);
  desk.withdraw(window);
  original.withdrawn_ = desk.bounds(window).value_or(Rect{});
  original.store();
  return original;
}

std::optional<Original> Original::find(Desk& desk, xcb_window_t window) {
  const Words record = desk.read(window, kRecord).words;
  std::span rest(record);
  if (rest.size() < kHeadWords) return std::nullopt;
  Original original(desk, window);
  original.keeper_ = rest[0];
  original.onScreen_ = rectOf(rest.subspan(1));
  original.withdrawn_ = rectOf(rest.subspan(5));
  rest = rest.subspan(kHeadWords);
  for (Property& property : original.properties_) {
    if (rest.size() < 2 || rest.size() - 2 < rest[1]) return std::nullopt;
    const auto words = rest.subspan(2, rest[1]);
    property = {rest[0], Words(words.begin(), words.end())};
    rest = rest.subspan(2 + words.size());
  }
  return original;
}

void Original::store() const {
  Words record{keeper_};
  for (const auto& [x, y, width, height] : {onScreen_, withdrawn_}) {
    for (const int value : {x, y, width, height})
      record.push_back(value);
  }
  for (const auto& [type, words] : properties_) {
    record.push_back(type);
    record.push_back(words.size());
    record.insert(record.end(), words.begin(), words.end());
  }
  desk_.write(window_, kRecord, {XCB_ATOM_CARDINAL, record});
}

bool Original::hadState(const std::string& state) const {
  return x11::holds(properties_[1].words, desk_.atom("_NET_WM_STATE_" + state));
}

void Original::park() const {
  if (desk_.isManaged(window_)) desk_.withdraw(window_);
  auto parked = properties_;
  parked[0].type = XCB_ATOM_WM_SIZE_HINTS;
  parked[0].words.resize(kHintWords);
  parked[0].words[0] |= kUserPlaced;
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    desk_.write(window_, kNames[index], parked[index]);
  }
  desk_.configure(window_, withdrawn_);
}

void Original::giveBack() const {
  park();
  desk_.manage(window_, XCB_NONE);
  // It must not come up over what the user is typing in.
  desk_.ask(desk_.active(), "_NET_RESTACK_WINDOW", {kAsPager, 0, XCB_STACK_MODE_ABOVE});
  letGo();
  const bool isFitted =
      hadState("MAXIMIZED_VERT") || hadState("MAXIMIZED_HORZ") || hadState("FULLSCREEN");
  if (!isFitted) moveBack();
  if (hadState("HIDDEN") && !hadState("SHADED")) desk_.ask(window_, "WM_CHANGE_STATE", {kIconic});
  desk_.settle();
}

// A window manager pulls a new window onto the screen, and may reckon with its frame otherwise
// than it did at the withdrawal. The second try makes up for that.
void Original::moveBack() const {
  Rect asked{withdrawn_.x, withdrawn_.y, onScreen_.width, onScreen_.height};
  for (int tries = 0; tries < 2 && desk_.bounds(window_) != onScreen_; ++tries) {
    desk_.place(window_, asked);
    desk_.settle();
    const Rect now = desk_.bounds(window_).value_or(onScreen_);
    asked.x += onScreen_.x - now.x;
    asked.y += onScreen_.y - now.y;
  }
}

void Original::letGo() const {
  desk_.write(window_, kNames[0], hints());
  desk_.write(window_, kRecord, {});
  xcb_change_save_set(desk_.xcb(), XCB_SET_MODE_DELETE, window_);
}

}  // namespace flickmux::dock
