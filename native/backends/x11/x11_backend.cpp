#include "backends/x11/x11_backend.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <xcb/xinput.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <map>
#include <system_error>

#include "backends/x11/display.h"
#include "backends/x11/replayer.h"
#include "hook/button_map.h"

namespace flickmux::x11 {
namespace {

using Kind = Input::Kind;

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

class X11Backend final : public Backend {
 public:
  X11Backend(const std::string& display, Pipeline& pipeline)
      : pipeline_(pipeline),
        display_(display),
        replayer_(display_),
        bell_(eventfd(0, EFD_CLOEXEC)) {
    if (bell_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
    pthread_setname_np(pthread_self(), "flickmux-hook");
    // A core event does not say which device it came from; the raw event just before it does.
    const struct {
      xcb_input_event_mask_t head{XCB_INPUT_DEVICE_ALL, 1};
      std::uint32_t events =
          XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE;
    } mask;
    xcb_input_xi_select_events(display_.xcb(), display_.roots().front(), 1, &mask.head);
  }

  // Closing the connection ends every grab.
  ~X11Backend() override { close(bell_); }

  void grab(Button trigger) override { display_.grab(numberFor(kX11Buttons, trigger)); }

  void pump() override {
    // Events that xcb read while waiting for a reply would not wake poll().
    do {
      drain();
      if (msToDeadline() == 0) apply(pipeline_.step({Kind::Tick, {0, 0, clock_.now()}}));
      pay();
      xcb_flush(display_.xcb());
    } while (drain());
    display_.checkAlive();

    std::array<pollfd, 2> sources{
        {{xcb_get_file_descriptor(display_.xcb()), POLLIN, 0}, {bell_, POLLIN, 0}}};
    poll(sources.data(), sources.size(), msToDeadline());
    eventfd_t rings = 0;
    if (sources[1].revents != 0) eventfd_read(bell_, &rings);
    drain();
  }

  void letGo() override {
    display_.grab(0);
    drain();
    const bool cancelling = !pipeline_.capture().idle() && !pipeline_.capture().deadline();
    apply(pipeline_.letGo());
    if (cancelling) {
      // The application never saw these presses, so it must not see their releases.
      for (const auto& [button, press] : presses_) {
        if (press.down) replayer_.fakeOnDevice(press.source, false);
      }
    }
    pay();
    display_.sync();
  }

  void wake() override { eventfd_write(bell_, 1); }

 private:
  // -1 when there is none, as poll() takes it.
  int msToDeadline() const {
    const auto deadline = pipeline_.capture().deadline();
    if (!deadline) return -1;
    constexpr double kDayMs = 86'400'000;
    return static_cast<int>(std::clamp(std::ceil(*deadline - clock_.now()), 0.0, kDayMs));
  }

  void pay() {
    const auto drainEvents = [this] { return drain(); };
    const auto idle = [this] { return pipeline_.capture().idle(); };
    while (replayer_.payNext(drainEvents, idle)) {
    }
  }

  // True if a button went down or up.
  bool drain() {
    bool buttons = false;
    while (const auto event = own(xcb_poll_for_event(display_.xcb()))) {
      // Events forged with SendEvent have the top bit set, and so match nothing here.
      switch (event->response_type) {
        case XCB_GE_GENERIC:
          onRaw(*reinterpret_cast<const xcb_input_raw_button_press_event_t*>(event.get()));
          buttons = true;
          break;
        case XCB_BUTTON_PRESS:
        case XCB_BUTTON_RELEASE:
          onButton(*reinterpret_cast<const xcb_button_press_event_t*>(event.get()),
                   replayer_.caused(event->full_sequence));
          buttons = true;
          break;
        case XCB_MOTION_NOTIFY:
          if (replayer_.caused(event->full_sequence)) break;
          onMotion(*reinterpret_cast<const xcb_motion_notify_event_t*>(event.get()));
          break;
        default:
          break;
      }
    }
    return buttons;
  }

  void onRaw(const xcb_input_raw_button_press_event_t& event) {
    // Each comes a second time from the master pointer.
    if (event.extension != display_.inputOpcode() || event.deviceid != event.sourceid) return;
    const Source source{event.sourceid, event.detail};
    const bool down = event.event_type == XCB_INPUT_RAW_BUTTON_PRESS;
    if (down) lastPressed_ = source;
    replayer_.noteRaw({source, down, event.full_sequence});
  }

  void onMotion(const xcb_motion_notify_event_t& event) {
    pointer_ = {event.root, event.root_x, event.root_y};
    apply(pipeline_.step({Kind::Move, pointAt(event.time)}));
  }

  void onButton(const xcb_button_press_event_t& event, bool duringReplay) {
    const bool down = event.response_type == XCB_BUTTON_PRESS;
    // A replay moves the pointer, which must not turn a newer press into a stroke.
    if (down || !duringReplay) pointer_ = {event.root, event.root_x, event.root_y};
    const Button button = buttonFor(kX11Buttons, event.detail);
    if (down) presses_[button] = {event.detail, true, pointer_, lastPressed_};
    presses_[button].down = down;

    const Input input{down ? Kind::Press : Kind::Release, pointAt(event.time), button};
    const Step step = pipeline_.step(input);
    apply(step);
    // The grab has already taken the event, so passing it means replaying it.
    if (step.verdict == Verdict::Pass) owe(input);
  }

  Point pointAt(xcb_timestamp_t time) {
    return {static_cast<double>(pointer_.x), static_cast<double>(pointer_.y), clock_.stamp(time)};
  }

  void apply(const Step& step) {
    for (const Input& input : step.replays) {
      owe(input);
    }
  }

  void owe(const Input& input) {
    ButtonEvent event = presses_[input.button];
    event.down = input.kind == Kind::Press;
    event.at.x = static_cast<std::int16_t>(input.at.x);
    event.at.y = static_cast<std::int16_t>(input.at.y);
    replayer_.owe(event);
  }

  Pipeline& pipeline_;
  Display display_;
  Replayer replayer_;
  int bell_;
  ServerClock clock_;
  Position pointer_;
  Source lastPressed_;
  // The last press of each button that the grab took, and whether it is still down.
  std::map<Button, ButtonEvent> presses_;
};

}  // namespace

std::unique_ptr<Backend> openBackend(const std::string& display, Pipeline& pipeline) {
  return std::make_unique<X11Backend>(display, pipeline);
}

void checkDisplay(const std::string& display) { const Display connected(display); }

}  // namespace flickmux::x11
