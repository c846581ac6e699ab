#include <linux/filter.h>
#include <linux/keyctl.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "backends/linux/descriptor.h"
#include "launcher.h"

namespace flickmux::sandbox {
namespace {

// Abstract sockets, such as the X server's, belong to the network and to no folder.
void shutOutAbstractSockets() {
  // As in the headers of Linux 6.12. An older kernel refuses it.
  const struct {
    std::uint64_t files = 0;
    std::uint64_t network = 0;
    std::uint64_t scoped = 1;
  } rules;
  const Descriptor ruleset(
      static_cast<int>(syscall(__NR_landlock_create_ruleset, &rules, sizeof rules, 0)),
      "Landlock cannot scope abstract sockets");
  checked(static_cast<int>(syscall(__NR_landlock_restrict_self, ruleset.get(), 0)), "Landlock");
}

// A process can call as any architecture that its kernel runs, so this goes by all of ioctl's
// numbers. No other call that has one of them takes these values.
void forbidTypingIntoTerminals() {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint32_t ioctl32 = 54;
  constexpr std::uint32_t ioctlX32 = 0x40000000 + 514;
  auto steps = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ioctl, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, ioctl32, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, ioctlX32, 0, 4),
      // The kernel reads only the low half of the request.
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCSTI, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCLINUX, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  });
  const sock_fprog filter{steps.size(), steps.data()};
  checked(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), "seccomp");
}

}  // namespace

void runInside(const Options& options) {
  char token = 0;
  if (write(handshakeDescriptor, &token, 1) != 1 || read(handshakeDescriptor, &token, 1) != 1) {
    throw std::runtime_error("the sandbox was not finished");
  }
  closeInherited();

  // It heads a session and has the terminal, as it would with no sandbox. So its keys and
  // resizes signal it alone, and never bubblewrap.
  checked(setsid(), "setsid");
  if (options.hasTerminal) checked(ioctl(STDIN_FILENO, TIOCSCTTY, 0), "taking the terminal");
  for (const int ignored : {SIGHUP, SIGPIPE})
    std::signal(ignored, SIG_DFL);

  // A new one, without the login's secrets. This fails only where no keyring can be used.
  syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr);
  if (options.sharesNetwork) shutOutAbstractSockets();
  forbidTypingIntoTerminals();

  const char* program = options.command[0];
  if (program != nullptr) checked(execvp(program, options.command), program);
}

}  // namespace flickmux::sandbox
