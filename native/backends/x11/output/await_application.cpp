#include "backends/x11/output/await_application.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "backends/x11/output/selection.h"
#include "backends/x11/output/send_event.h"
#include "backends/x11/properties.h"

namespace flickmux::x11 {
namespace {

constexpr std::chrono::seconds kApplicationPatience{5};
// For an application that gives no sign at all.
constexpr std::chrono::milliseconds kBlindWait{500};
// An input method looks at the keys after the application has passed them on.
constexpr std::chrono::milliseconds kInputMethodWait{30};
constexpr std::chrono::milliseconds kSleepPoll{10};
constexpr int kSleepsInARow = 3;

// False if it does not take pings.
bool awaitPing(const Screen& screen, xcb_window_t window, Clock::time_point deadline) {
  xcb_connection_t* xcb = screen.xcb();
  const xcb_atom_t protocols = screen.atom("WM_PROTOCOLS");
  const xcb_atom_t ping = screen.atom("_NET_WM_PING");
  if (!holds(list(xcb, window, protocols), ping)) return false;

  // The answer goes to whoever watches the root's children.
  const std::uint32_t events = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
  xcb_change_window_attributes(xcb, screen.root(), XCB_CW_EVENT_MASK, &events);
  xcb_client_message_event_t message{};
  message.response_type = XCB_CLIENT_MESSAGE;
  message.format = 32;
  message.window = window;
  message.type = protocols;
  // The time is a token here, which tells this ping from the window manager's.
  const std::uint32_t token = xcb_generate_id(xcb);
  std::ranges::copy(std::array{ping, token, window}, message.data.data32);
  sendEvent(xcb, window, XCB_EVENT_MASK_NO_EVENT, message);

  while (const Event event = nextEvent(screen, deadline)) {
    const auto* answer = eventAs<xcb_client_message_event_t>(event, XCB_CLIENT_MESSAGE);
    if (answer != nullptr && answer->type == protocols && answer->data.data32[1] == token) break;
  }
  return true;
}

struct Activity {
  bool asleep = false;
  // These lines change whenever it has run.
  std::string switches{};
};

// Nothing if there is no such process.
std::optional<Activity> activityOf(std::uint32_t pid) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  if (!status) return std::nullopt;
  Activity activity;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:\tS")) activity.asleep = true;
    if (line.find("ctxt_switches:") != std::string::npos) activity.switches += line;
  }
  return activity;
}

// For one that takes no pings, such as xterm. A program that stays asleep although the server has
// answered everyone has nothing left to read. False if it does not run on this machine.
bool awaitSleep(const Screen& screen, xcb_window_t window, Clock::time_point deadline) {
  const auto pid = list(screen.xcb(), window, screen.atom("_NET_WM_PID"));
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const auto machine =
      property<std::string>(screen.xcb(), window, XCB_ATOM_WM_CLIENT_MACHINE, kMaxTextBytes);
  if (pid.empty() || machine != host.data()) return false;
  std::string switches;
  for (int sleeps = 0; sleeps < kSleepsInARow && Clock::now() < deadline;) {
    std::this_thread::sleep_for(kSleepPoll);
    screen.sync();
    const auto activity = activityOf(pid.front());
    if (!activity) return false;
    const bool ran = std::exchange(switches, activity->switches) != activity->switches;
    sleeps = activity->asleep && !ran ? sleeps + 1 : 0;
  }
  return true;
}

}  // namespace

bool pingApplication(const Screen& screen) {
  const auto active = list(screen.xcb(), screen.root(), screen.atom("_NET_ACTIVE_WINDOW"));
  if (active.empty() || !awaitPing(screen, active.front(), Clock::now() + kApplicationPatience)) {
    return false;
  }
  std::this_thread::sleep_for(kInputMethodWait);
  return true;
}

void awaitApplication(const Screen& screen) {
  if (pingApplication(screen)) return;
  const auto active = list(screen.xcb(), screen.root(), screen.atom("_NET_ACTIVE_WINDOW"));
  const bool told =
      !active.empty() && awaitSleep(screen, active.front(), Clock::now() + kApplicationPatience);
  std::this_thread::sleep_for(told ? kInputMethodWait : kBlindWait);
}

}  // namespace flickmux::x11
