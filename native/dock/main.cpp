// flickmux_dock keeps applications' windows over front ends, on the X display that DISPLAY names.
// It gives them all back when its input ends, as that does however the service does.
//
// It reads one order a line, and answers each with `done`:
//   show WINDOW HOST OTHER_HOST beside|active|take cell|pixel VIEW_W VIEW_H CELL_W CELL_H X Y W H
//   hide WINDOW
//   release WINDOW
//   sync
// It also says `focused WINDOW` (0 for none of its own), `closed WINDOW`, `lost WINDOW` of one that
// it cannot have, and `hostless WINDOW`.
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <string>

#include "backends/linux/descriptor.h"
#include "dock/desk.h"
#include "dock/keeper.h"

namespace flickmux::dock {
namespace {

void tell(const std::string& lines) {
  std::fputs(lines.c_str(), stdout);
  std::fflush(stdout);
}

void keep(const sigset_t& endings) {
  const Descriptor signals(signalfd(-1, &endings, 0), "Cannot wait for signals");
  Desk desk;
  Keeper keeper(desk, getpid());
  std::string unread;
  while (true) {
    const bool hasNews = desk.takeNews();
    if (hasNews) tell(keeper.follow());
    std::array<pollfd, 3> sources{{{STDIN_FILENO, POLLIN, 0},
                                   {signals.get(), POLLIN, 0},
                                   {xcb_get_file_descriptor(desk.xcb()), POLLIN, 0}}};
    // Following may have read more events, which would then wake nobody.
    poll(sources.data(), sources.size(), hasNews ? 0 : -1);
    if (sources[1].revents != 0) break;
    if (sources[0].revents == 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count <= 0) break;
    unread.append(bytes.data(), count);
    for (auto end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
      tell(keeper.obey(unread.substr(0, end)));
      tell(keeper.follow() + "done\n");
      unread.erase(0, end + 1);
    }
  }
  keeper.giveAllBack();
}

// The keeper's parent only waits, and gives the windows back if the keeper could not.
void guard(pid_t keeper) {
  int status = 0;
  waitpid(keeper, &status, 0);
  if (status == 0) return;
  Desk desk;
  desk.waitUntil([&] { return !isKeeping(desk, keeper); });
  giveBackOrphans(desk);
}

}  // namespace
}  // namespace flickmux::dock

int main() {
  try {
    sigset_t endings;
    sigemptyset(&endings);
    for (const int ending : {SIGTERM, SIGINT, SIGHUP, SIGPIPE})
      sigaddset(&endings, ending);
    sigprocmask(SIG_BLOCK, &endings, nullptr);
    const pid_t keeper = flickmux::checked(fork(), "Cannot start");
    if (keeper == 0) {
      flickmux::dock::keep(endings);
    } else {
      flickmux::dock::guard(keeper);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
