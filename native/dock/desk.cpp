#include "dock/desk.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <utility>

#include "backends/x11/output/send_event.h"
#include "backends/x11/properties.h"

namespace flickmux::dock {
namespace {

constexpr std::chrono::seconds kPatience{5};
// Not all that is waited for comes with an event.
constexpr int kLookAgainMs = 50;
constexpr std::uint32_t kToWindowManager =
    XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
constexpr std::uint32_t kMostWords = 1 << 16;

std::array<std::uint32_t, 4> wordsOf(const Rect& rect) {
  return {static_cast<std::uint32_t>(rect.x), static_cast<std::uint32_t>(rect.y),
          static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)};
}

}  // namespace

Desk::Desk() {
  int number = 0;
  connection_.reset(xcb_connect(nullptr, &number));
  if (xcb_connection_has_error(xcb()) != 0) {
    throw std::runtime_error("Cannot connect to the X display.");
  }
  auto screens = xcb_setup_roots_iterator(xcb_get_setup(xcb()));
  for (; number > 0; --number)
    xcb_screen_next(&screens);
  root_ = screens.data->root;
  own_ = xcb_generate_id(xcb());
  xcb_create_window(xcb(), 0, own_, root_, 0, 0, ownWidth_, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, 0, nullptr);
  watch(root_);
  watch(own_);
}

xcb_atom_t Desk::atom(const std::string& name) {
  xcb_atom_t& known = atoms_[name];
  if (known == XCB_NONE) known = x11::intern(xcb(), name);
  return known;
}

bool Desk::drain() {
  xcb_flush(xcb());
  bool any = false;
  // Errors are about windows that have gone, of which an event tells too.
  while (const auto event = x11::own(xcb_poll_for_event(xcb()))) {
    any = any || event->response_type != 0;
  }
  if (xcb_connection_has_error(xcb()) != 0)
    throw std::runtime_error("The X display has gone away.");
  hasNews_ = hasNews_ || any;
  return any;
}

bool Desk::takeNews() {
  drain();
  return std::exchange(hasNews_, false);
}

void Desk::watch(xcb_window_t window) const {
  const std::uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
  xcb_change_window_attributes(xcb(), window, XCB_CW_EVENT_MASK, &events);
}

void Desk::waitUntil(const std::function<bool()>& isDone) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!isDone() && std::chrono::steady_clock::now() < deadline) {
    pollfd server{.fd = xcb_get_file_descriptor(xcb()), .events = POLLIN, .revents = 0};
    if (!drain()) poll(&server, 1, kLookAgainMs);
  }
}

// A request to resize a window goes to the window manager, which grants it in its turn.
void Desk::settle() {
  ownWidth_ = ownWidth_ % 100 + 1;
  configure(own_, {0, 0, ownWidth_, 1});
  waitUntil([&] { return bounds(own_).value_or(Rect{}).width == ownWidth_; });
}

Property Desk::read(xcb_window_t window, const std::string& name) {
  const auto cookie = xcb_get_property(xcb(), 0, window, atom(name), XCB_ATOM_ANY, 0, kMostWords);
  const auto reply = x11::own(xcb_get_property_reply(xcb(), cookie, nullptr));
  if (!reply || reply->format != 32) return {};
  const auto* first = static_cast<const std::uint32_t*>(xcb_get_property_value(reply.get()));
  return {reply->type, Words(first, first + reply->value_len)};
}

void Desk::write(xcb_window_t window, const std::string& name, const Property& property) {
  if (property.type == XCB_NONE) {
    xcb_delete_property(xcb(), window, atom(name));
    return;
  }
  xcb_change_property(xcb(), XCB_PROP_MODE_REPLACE, window, atom(name), property.type, 32,
                      property.words.size(), property.words.data());
}

bool Desk::hasState(xcb_window_t window, const std::string& state) {
  return x11::holds(read(window, "_NET_WM_STATE").words, atom("_NET_WM_STATE_" + state));
}

std::optional<Rect> Desk::bounds(xcb_window_t window) const {
  const auto asked = xcb_translate_coordinates(xcb(), window, root_, 0, 0);
  const auto size =
      x11::own(xcb_get_geometry_reply(xcb(), xcb_get_geometry(xcb(), window), nullptr));
  const auto corner = x11::own(xcb_translate_coordinates_reply(xcb(), asked, nullptr));
  if (!size || !corner) return std::nullopt;
  return Rect{corner->dst_x - size->border_width, corner->dst_y - size->border_width, size->width,
              size->height};
}

Insets Desk::shadow(xcb_window_t window) {
  const Words sides = read(window, "_GTK_FRAME_EXTENTS").words;
  if (sides.size() != 4) return {};
  const auto side = [&](std::size_t index) { return static_cast<int>(sides[index]); };
  return {.left = side(0), .top = side(2), .right = side(1), .bottom = side(3)};
}

bool Desk::isManaged(xcb_window_t window) {
  const Words state = read(window, "WM_STATE").words;
  if (!state.empty()) return state.front() != 0;
  // openbox gives no state to a window that opens on another desktop, until it is first seen.
  return x11::holds(read(root_, "_NET_CLIENT_LIST").words, window);
}

bool Desk::isInView(xcb_window_t window) {
  const auto attributes = x11::own(
      xcb_get_window_attributes_reply(xcb(), xcb_get_window_attributes(xcb(), window), nullptr));
  return attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE &&
         !hasState(window, "HIDDEN") && !hasState(window, "SHADED");
}

xcb_window_t Desk::managedAround(xcb_window_t window) {
  while (window != XCB_NONE && !isManaged(window)) {
    const auto tree = x11::own(xcb_query_tree_reply(xcb(), xcb_query_tree(xcb(), window), nullptr));
    window = tree ? tree->parent : XCB_NONE;
  }
  return window;
}

xcb_window_t Desk::active() {
  const Words windows = read(root_, "_NET_ACTIVE_WINDOW").words;
  return windows.empty() ? xcb_window_t{XCB_NONE} : windows.front();
}

Words Desk::topLevels() {
  Words windows = read(root_, "_NET_CLIENT_LIST").words;
  if (const auto tree =
          x11::own(xcb_query_tree_reply(xcb(), xcb_query_tree(xcb(), root_), nullptr))) {
    const xcb_window_t* first = xcb_query_tree_children(tree.get());
    windows.insert(windows.end(), first, first + tree->children_len);
  }
  return windows;
}

void Desk::ask(xcb_window_t window, const std::string& type,
               std::initializer_list<std::uint32_t> data) {
  xcb_client_message_event_t message{};
  message.response_type = XCB_CLIENT_MESSAGE;
  message.format = 32;
  message.window = window;
  message.type = atom(type);
  std::ranges::copy(data, message.data.data32);
  x11::sendEvent(xcb(), root_, kToWindowManager, message);
}

void Desk::activate(xcb_window_t window) {
  ask(window, "_NET_ACTIVE_WINDOW", {kAsPager});
  settle();
}

int Desk::borderOfWithdrawn(xcb_window_t window) const {
  const auto size =
      x11::own(xcb_get_geometry_reply(xcb(), xcb_get_geometry(xcb(), window), nullptr));
  return size ? size->border_width : 0;
}

void Desk::place(xcb_window_t window, const Rect& bounds) {
  constexpr std::uint32_t kAllFour = 0xf << 8;
  const auto [x, y, width, height] = wordsOf(bounds);
  ask(window, "_NET_MOVERESIZE_WINDOW", {kAllFour | kAsPager << 12, x, y, width, height});
}

void Desk::configure(xcb_window_t window, const Rect& bounds) const {
  xcb_configure_window(xcb(), window,
                       XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
                           XCB_CONFIG_WINDOW_HEIGHT,
                       wordsOf(bounds).data());
}

void Desk::withdraw(xcb_window_t window) {
  xcb_unmap_window(xcb(), window);
  // A minimised window is unmapped already, so ICCCM has this sent too.
  xcb_unmap_notify_event_t notice{};
  notice.response_type = XCB_UNMAP_NOTIFY;
  notice.event = root_;
  notice.window = window;
  x11::sendEvent(xcb(), root_, kToWindowManager, notice);
  waitUntil([&] { return !isManaged(window); });
  settle();
}

void Desk::manage(xcb_window_t window, xcb_window_t below) {
  const Words stack = read(root_, "_NET_CLIENT_LIST_STACKING").words;
  const Property usedAt = read(window, "_NET_WM_USER_TIME");
  write(window, "_NET_WM_USER_TIME", {XCB_ATOM_CARDINAL, {0}});
  xcb_map_window(xcb(), window);
  waitUntil([&] { return isManaged(window) || !bounds(window); });
  settle();
  write(window, "_NET_WM_USER_TIME", usedAt);
  // Asked to put a window just above another, openbox puts it on top. So the others are raised.
  for (auto above = std::ranges::find(stack, below); above != stack.end(); ++above) {
    if (*above != below) ask(*above, "_NET_RESTACK_WINDOW", {kAsPager, 0, XCB_STACK_MODE_ABOVE});
  }
}

}  // namespace flickmux::dock
