// What an agent runs for each hook: passes stdin to the host's hook socket, and prints the answer.
// Whatever has happened to flickmux, it soon exits with 0, and the agent goes on. Only a call that
// the host holds for the user's answer takes longer, and the agent does not wait for such a one.

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <future>
#include <string>
#include <string_view>
#include <thread>

#include "channel.h"

namespace flickmux::agent_hook {
namespace {

using namespace std::chrono_literals;

// The host answers for a frozen service after 2.5 s, and Codex gives one of its hooks only 3 s.
constexpr auto patience = 2750ms;
constexpr auto retryAfter = 20ms;
constexpr int tries = 50;
// Sent ahead of the answer to a call that is held.
constexpr char heldMark = '\n';

std::string readInput() {
  std::string input;
  std::array<char, 16384> chunk{};
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), stdin)) {
    input.append(chunk.data(), count);
  }
  return input;
}

std::string jsonString(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string json = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20) {
      json += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
      continue;
    }
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter;
  }
  return json + '"';
}

std::string askHost(const std::string& address, const std::string& request,
                    std::atomic<bool>& held) {
  const auto onAnswer = [&](char first) { held = first == heldMark; };
  for (int tried = 0; tried < tries; tried++) {
    if (const auto answer = exchange(address, request, onAnswer)) {
      return answer->substr(answer->starts_with(heldMark) ? 1 : 0);
    }
    std::this_thread::sleep_for(retryAfter);
  }
  return "";
}

void run() {
  prepareStreams();
  // Also outside flickmux, since an agent may take a closed pipe for a failure.
  const std::string payload = readInput();
  const char* address = std::getenv("FLICKMUX_HOOK_SOCKET");
  const char* token = std::getenv("FLICKMUX_HOOK_TOKEN");
  if (address == nullptr || token == nullptr) return;

  const std::string request =
      "{\"token\":" + jsonString(token) + ",\"payload\":" + jsonString(payload) + "}\n";
  std::atomic<bool> held = false;
  auto pending = std::async(std::launch::async, [&] { return askHost(address, request, held); });
  // Returning would wait for the thread.
  if (pending.wait_for(patience) != std::future_status::ready && !held) std::_Exit(0);
  const std::string answer = pending.get();
  std::fwrite(answer.data(), 1, answer.size(), stdout);
}

}  // namespace
}  // namespace flickmux::agent_hook

int main() {
  try {
    flickmux::agent_hook::run();
  } catch (const std::exception&) {
    // Out of memory or of threads. To the agent, any other exit code would mean something.
    return 0;
  }
}
