// flickmux_sandbox outside [OPTION...] -- bwrap ... flickmux_sandbox inside [OPTION...] -- PROGRAM
// Its only caller is src/sandbox/bubblewrap.ts.
#include <cstdio>
#include <span>
#include <stdexcept>

#include "launcher.h"

namespace flickmux::sandbox {
namespace {

// What `env` and `docker run` exit with when they, and not the program, have failed.
constexpr int ownFailure = 125;

Options parse(std::span<char*> words) {
  const auto next = [&words]() -> std::string {
    if (words.empty()) throw std::invalid_argument("this program is for flickmux to run");
    const char* word = words.front();
    words = words.subspan(1);
    return word;
  };
  Options options;
  for (std::string option = next(); option != "--"; option = next()) {
    if (option == "--terminal") {
      options.hasTerminal = true;
    } else if (option == "--shared-network") {
      options.sharesNetwork = true;
    } else if (option == "--hosts") {
      options.hosts = next();
    } else if (option == "--route") {
      options.routes.push_back({.inside = next(), .host = next(), .port = next()});
    } else if (option == "--guard") {
      options.guards.push_back({.path = next(), .text = {}});
    } else if (option == "--guard-file") {
      options.guards.push_back({.path = next(), .text = next()});
    } else {
      throw std::invalid_argument("unknown option " + option);
    }
  }
  options.command = words.data();
  return options;
}

}  // namespace
}  // namespace flickmux::sandbox

int main(int count, char** words) {
  using namespace flickmux::sandbox;
  try {
    const Options options = parse(std::span(words, count).subspan(count < 2 ? count : 2));
    if (std::string(words[1]) == "outside") return runOutside(options);
    runInside(options);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "flickmux: %s\n", error.what());
    return ownFailure;
  }
}
