#include "dock/guest.h"

#include "backends/x11/properties.h"

namespace flickmux::dock {
namespace {

// Of WM_NORMAL_HINTS.
constexpr std::uint32_t kHasSteps = 1 << 6;
constexpr std::uint32_t kHasGravity = 1 << 9;
constexpr std::size_t kStepsAt = 9;
constexpr std::size_t kBaseAt = 15;
constexpr std::size_t kGravityAt = 17;

constexpr std::uint32_t kMotifDecorations = 2;

}  // namespace

Guest::Guest(Desk& desk, xcb_window_t window, std::uint32_t keeper)
    : desk_(desk),
      window_(window),
      wantsFocus_(desk.active() == window),
      original_(Original::take(desk, window, keeper)),
      border_(desk.borderOfWithdrawn(window)) {
  original_.park();
}

void Guest::show(xcb_window_t host, const Area& area, Focus focus) {
  const bool isNews = host != host_ || area != area_;
  const bool isLeft = focus == Focus::Beside && focus_ != Focus::Beside;
  host_ = host;
  area_ = area;
  focus_ = focus;
  wantsFocus_ = focus != Focus::Beside && (wantsFocus_ || focus == Focus::Take);
  desk_.watch(host);
  if (isNews) measure();
  if (isLeft && desk_.active() == window_) desk_.activate(host);
}

void Guest::hide() {
  host_ = XCB_NONE;
  wantsFocus_ = false;
  disappear();
}

void Guest::giveBack() {
  const bool hadFocus = desk_.active() == window_;
  original_.giveBack();
  if (hadFocus && desk_.isInView(window_)) desk_.activate(window_);
}

Guest::Fate Guest::follow() {
  if (!desk_.bounds(window_)) return Fate::Closed;
  const bool hasVanished = isDocked() && !desk_.isInView(window_);
  if (hasVanished || isDocked() != desk_.isManaged(window_)) {
    // A window manager that is being replaced lets go of every window for a moment. And until it
    // has caught up, a window that has gone to the tray looks like one that is minimised.
    desk_.settle();
    if (isDocked() != desk_.isManaged(window_)) {
      if (isDocked()) original_.park();
      original_.letGo();
      return isDocked() ? Fate::Closed : Fate::Free;
    }
  }
  if (host_ == XCB_NONE) return Fate::Kept;
  // One that is only withdrawn, as a drop-down terminal is, is out of view.
  if (!desk_.bounds(host_)) {
    giveBack();
    return Fate::Free;
  }
  // Minimised by itself, it would be on no taskbar.
  if (dockedOn_ != host_ || !desk_.isInView(host_) || hasVanished) disappear();
  if (desk_.isInView(host_)) {
    if (!isDocked()) appear();
    keepInPlace();
    if (wantsFocus_) desk_.activate(window_);
  }
  wantsFocus_ = false;
  return Fate::Kept;
}

Rect Guest::hostBounds() {
  return desk_.shadow(host_).inside(desk_.bounds(host_).value_or(Rect{}));
}

void Guest::measure() {
  const Rect bounds = hostBounds();
  HostShape shape{.size = {bounds.width, bounds.height}};
  const Words hints = desk_.read(host_, "WM_NORMAL_HINTS").words;
  if (hints.size() >= kHintWords && (hints[0] & kHasSteps) != 0) {
    const auto sizeAt = [&](std::size_t at) {
      return Size{static_cast<int>(hints[at]), static_cast<int>(hints[at + 1])};
    };
    const Size base = sizeAt(kBaseAt);
    const Insets shadow = desk_.shadow(host_);
    shape.base = {base.width - shadow.left - shadow.right,
                  base.height - shadow.top - shadow.bottom};
    shape.step = sizeAt(kStepsAt);
  }
  insets_ = insetsOf(area_, shape);
}

Rect Guest::wantedBounds() {
  // A page reports each new size, but a terminal none that is less than a cell more.
  if (area_.unit == Unit::Cell) measure();
  return desk_.shadow(window_).around(insets_.inside(hostBounds()));
}

// An application may set these again at any time.
void Guest::dress() {
  Words anySize(kHintWords);
  anySize[0] = kUserPlaced | kHasGravity;
  anySize[kGravityAt] = XCB_GRAVITY_STATIC;
  const auto keep = [&](const std::string& name, const Property& wanted) {
    if (desk_.read(window_, name) != wanted) desk_.write(window_, name, wanted);
  };
  keep("WM_NORMAL_HINTS", {XCB_ATOM_WM_SIZE_HINTS, anySize});
  keep("_MOTIF_WM_HINTS", {desk_.atom("_MOTIF_WM_HINTS"), {kMotifDecorations, 0, 0, 0, 0}});
  // This keeps it above its host, and no higher.
  keep("WM_TRANSIENT_FOR", {XCB_ATOM_WINDOW, {host_}});
}

void Guest::appear() {
  wantsFocus_ = wantsFocus_ || (focus_ != Focus::Beside && desk_.active() == host_);
  dress();
  desk_.write(window_, "_NET_WM_STATE",
              {XCB_ATOM_ATOM,
               {desk_.atom("_NET_WM_STATE_SKIP_TASKBAR"), desk_.atom("_NET_WM_STATE_SKIP_PAGER")}});
  desk_.write(window_, "_NET_WM_DESKTOP", desk_.read(host_, "_NET_WM_DESKTOP"));
  desk_.configure(window_, wantedBounds());
  desk_.manage(window_, wantsFocus_ ? xcb_window_t{XCB_NONE} : host_);
  // While it is dragged, only its frame is told.
  desk_.watch(x11::frameOf(desk_.xcb(), host_));
  dockedOn_ = host_;
  asked_.reset();
}

void Guest::disappear() {
  const xcb_window_t host = std::exchange(dockedOn_, XCB_NONE);
  if (host == XCB_NONE) return;
  // The window manager may be half way through minimising both.
  desk_.settle();
  if (desk_.active() == window_ && desk_.isInView(host)) desk_.activate(host);
  original_.park();
}

void Guest::keepInPlace() {
  dress();
  // The host's is read last: both may be moving, and asking for the old one would pull both back.
  const Words own = desk_.read(window_, "_NET_WM_DESKTOP").words;
  const Words desktop = desk_.read(host_, "_NET_WM_DESKTOP").words;
  if (!desktop.empty() && desktop != own) {
    desk_.ask(window_, "_NET_WM_DESKTOP", {desktop.front(), kAsPager});
  }
  const std::pair move{desk_.bounds(window_).value_or(Rect{}), wantedBounds()};
  if (std::exchange(asked_, move) == move || move.first == move.second) return;
  // A maximised window cannot be placed. One that the user has made full screen is left so.
  if (desk_.hasState(window_, "FULLSCREEN")) return;
  desk_.ask(window_, "_NET_WM_STATE",
            {0, desk_.atom("_NET_WM_STATE_MAXIMIZED_VERT"),
             desk_.atom("_NET_WM_STATE_MAXIMIZED_HORZ"), kAsPager});
  const auto [x, y, width, height] = move.second;
  desk_.place(window_, {x - border_, y - border_, width, height});
}

}  // namespace flickmux::dock
