#include <fcntl.h>
#include <io.h>

#include <array>
#include <cstdio>

#include "backends/windows/system.h"
#include "channel.h"

namespace flickmux::agent_hook {

void prepareStreams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

std::optional<std::string> exchange(const std::string& address, const std::string& request,
                                    const std::function<void(char)>& onAnswer) {
  // Whoever has the pipe may not act as this user.
  const DWORD flags = SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
  const HANDLE opened = CreateFileA(address.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                    OPEN_EXISTING, flags, nullptr);
  if (opened == INVALID_HANDLE_VALUE) {
    // Other hooks have taken all of its instances, and the host is about to make more.
    if (GetLastError() == ERROR_PIPE_BUSY) return std::nullopt;
    return "";
  }
  const windows::OwnedHandle host(opened);

  DWORD count = 0;
  if (!WriteFile(host.get(), request.data(), static_cast<DWORD>(request.size()), &count, nullptr)) {
    return "";
  }
  std::string answer;
  std::array<char, 4096> chunk{};
  while (ReadFile(host.get(), chunk.data(), static_cast<DWORD>(chunk.size()), &count, nullptr)) {
    if (answer.empty() && count > 0) onAnswer(chunk[0]);
    answer.append(chunk.data(), count);
  }
  return GetLastError() == ERROR_BROKEN_PIPE ? answer : "";
}

}  // namespace flickmux::agent_hook
