#pragma once

#include <functional>
#include <optional>
#include <string>

namespace flickmux::agent_hook {

// Makes the standard streams carry bytes as they are, and a closed one an error and no signal.
void prepareStreams();

// Sends `request` to the Unix socket or named pipe at `address`, and returns all that comes back,
// which is empty after a fault. With no value, nothing was sent and a later try may get through.
// `onAnswer` is given the first byte as soon as that comes.
std::optional<std::string> exchange(const std::string& address, const std::string& request,
                                    const std::function<void(char)>& onAnswer);

}  // namespace flickmux::agent_hook
