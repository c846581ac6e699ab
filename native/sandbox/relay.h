#pragma once

#include <sys/types.h>

#include <string>

namespace flickmux::sandbox {

// One way out of a sandbox that has no network.
struct Route {
  // The numeric address at which it is offered in there.
  std::string inside;
  std::string host;
  std::string port;
};

// Listens in the network of `member`, and from now on passes each connection on, byte for byte.
void relay(const Route& route, pid_t member);

}  // namespace flickmux::sandbox
