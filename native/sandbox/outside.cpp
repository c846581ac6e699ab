#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <thread>

#include "launcher.h"

namespace flickmux::sandbox {
namespace {

Descriptor fileWith(const std::string& text) {
  Descriptor file(memfd_create("hosts", MFD_CLOEXEC), "memfd_create");
  checked(static_cast<int>(pwrite(file.get(), text.data(), text.size(), 0)), "write");
  return file;
}

pid_t startBubblewrap(const Options& options, const Descriptor& handshake) {
  const Descriptor hosts = fileWith(options.hosts);
  const pid_t child = checked(fork(), "fork");
  if (child > 0) return child;
  // Copies first, since either may have the number that the other is to get.
  const int first = fcntl(handshake.get(), F_DUPFD_CLOEXEC, hostsDescriptor + 1);
  const int second = fcntl(hosts.get(), F_DUPFD_CLOEXEC, hostsDescriptor + 1);
  dup2(first, handshakeDescriptor);
  dup2(second, hostsDescriptor);
  execv(options.command[0], options.command);
  std::perror(options.command[0]);
  _exit(EXIT_FAILURE);
}

// The id, out here, of the process inside. None if bubblewrap has failed, which says why itself.
std::optional<pid_t> awaitInside(const Descriptor& handshake) {
  char token = 0;
  iovec data{&token, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  if (recvmsg(handshake.get(), &message, 0) != 1) return std::nullopt;
  ucred sender{};
  std::memcpy(&sender, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof sender);
  return sender.pid;
}

// After hangUpGraceMs (src/platform/processes.ts) this process is killed too, and could not remove
// its stand-ins. So it ends the sandbox a little sooner. No other thread may have been started.
void endAfterHangUp(pid_t bubblewrap) {
  sigset_t hangUp;
  sigemptyset(&hangUp);
  sigaddset(&hangUp, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &hangUp, nullptr);
  std::thread([hangUp, bubblewrap] {
    int received = 0;
    sigwait(&hangUp, &received);
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    kill(bubblewrap, SIGKILL);
  }).detach();
}

}  // namespace

void closeInherited() {
  checked(static_cast<int>(syscall(__NR_close_range, STDERR_FILENO + 1, ~0U, 0)), "close_range");
}

int runOutside(const Options& options) {
  closeInherited();
  // The program gets the hang-up, and time to act on it. It would die with bubblewrap.
  for (const int ignored : {SIGHUP, SIGPIPE})
    std::signal(ignored, SIG_IGN);
  if (options.hasTerminal) checked(ioctl(STDIN_FILENO, TIOCNOTTY), "giving up the terminal");
  const Guards guards(options.guards);

  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  const Descriptor handshake(ends[0], "socketpair");
  const int on = 1;
  checked(setsockopt(handshake.get(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on), "SO_PASSCRED");
  const pid_t bubblewrap = startBubblewrap(options, Descriptor(ends[1], "socketpair"));

  if (const auto inside = awaitInside(handshake)) {
    checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopting the sandbox's first process");
    endAfterHangUp(bubblewrap);
    guards.keepUp(*inside, [bubblewrap](const std::exception& error) {
      std::fprintf(stderr, "flickmux: the sandbox was ended: %s\n", error.what());
      kill(bubblewrap, SIGKILL);
    });
    for (const Route& route : options.routes)
      relay(route, *inside);
    checked(static_cast<int>(write(handshake.get(), "", 1)), "starting the program");
  }
  int status = 0;
  checked(waitpid(bubblewrap, &status, 0), "waitpid");
  // What is in there outlives bubblewrap by a moment, in which it must still find its guards.
  waitpid(-1, nullptr, __WNOTHREAD);
  constexpr int bySignal = 128;
  return WIFEXITED(status) ? WEXITSTATUS(status) : bySignal + WTERMSIG(status);
}

}  // namespace flickmux::sandbox
