#pragma once

#include <string>
#include <vector>

#include "guards.h"
#include "relay.h"

namespace flickmux::sandbox {

// The descriptors that bubblewrap gets. The inside waits on the first until the outside is ready,
// and the second has the text of /etc/hosts.
constexpr int handshakeDescriptor = 3;
constexpr int hostsDescriptor = 4;

struct Options {
  bool hasTerminal = false;
  bool sharesNetwork = false;
  std::string hosts;
  std::vector<Guard> guards;
  std::vector<Route> routes;
  char** command = nullptr;
};

// Runs bubblewrap, keeps up the guards and the relay while it lasts, and returns its status.
int runOutside(const Options& options);

// Becomes the confined program. With no command, it only finds out whether it could.
void runInside(const Options& options);

// Closes all but the standard three. Another agent's terminal may be among them.
void closeInherited();

}  // namespace flickmux::sandbox
