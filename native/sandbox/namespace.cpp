#include "namespace.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

namespace flickmux::sandbox {

Namespace::Namespace(pid_t member, const std::string& kind)
    : own_(open(("/proc/" + std::to_string(member) + "/ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC),
           "opening the sandbox's namespace"),
      owner_(ioctl(own_.get(), NS_GET_USERNS), "opening the sandbox's user namespace") {}

void Namespace::visit(const std::string& failure, const std::function<bool()>& work) const {
  // There is no way back out, and a process with threads cannot enter.
  const pid_t visitor =
      checked(static_cast<pid_t>(syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0)), failure);
  if (visitor == 0) {
    const bool isDone = setns(owner_.get(), 0) == 0 && setns(own_.get(), 0) == 0 && work();
    _exit(isDone ? 0 : errno);
  }
  int status = 0;
  checked(waitpid(visitor, &status, 0), failure);
  if (status == 0) return;
  throw std::system_error(WIFEXITED(status) ? WEXITSTATUS(status) : EINTR, std::generic_category(),
                          failure);
}

}  // namespace flickmux::sandbox
