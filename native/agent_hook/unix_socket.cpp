#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>

#include "channel.h"

namespace flickmux::agent_hook {
namespace {

struct Socket {
  Socket() = default;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() { close(descriptor); }

  const int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
};

bool sendAll(const Socket& host, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = write(host.descriptor, bytes.data(), bytes.size());
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::string receiveAll(const Socket& host, const std::function<void(char)>& onAnswer) {
  std::string bytes;
  std::array<char, 4096> chunk{};
  while (true) {
    const ssize_t count = read(host.descriptor, chunk.data(), chunk.size());
    if (count < 0) return "";
    if (count == 0) return bytes;
    if (bytes.empty()) onAnswer(chunk[0]);
    bytes.append(chunk.data(), count);
  }
}

}  // namespace

void prepareStreams() { std::signal(SIGPIPE, SIG_IGN); }

std::optional<std::string> exchange(const std::string& address, const std::string& request,
                                    const std::function<void(char)>& onAnswer) {
  sockaddr_un name{};
  name.sun_family = AF_UNIX;
  if (address.size() >= sizeof name.sun_path) return "";
  address.copy(name.sun_path, address.size());

  const Socket host;
  if (connect(host.descriptor, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0) {
    return sendAll(host, request) ? receiveAll(host, onAnswer) : "";
  }
  // The host soon puts back a socket that a /tmp cleaner has deleted.
  if (errno == ENOENT) return std::nullopt;
  return "";
}

}  // namespace flickmux::agent_hook
