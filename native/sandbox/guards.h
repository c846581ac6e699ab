#pragma once

#include <sys/types.h>

#include <exception>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/linux/descriptor.h"

namespace flickmux::sandbox {

// A path in a writable folder that the program must not change.
struct Guard {
  std::filesystem::path path;
  // Of the file that stands in for it while it does not exist. With none, an empty folder does.
  std::optional<std::string> text;
};

// Only what exists can be mounted on, so this makes stand-ins. The last sandbox to end removes
// them.
class Guards {
 public:
  explicit Guards(std::vector<Guard> guards);
  Guards(const Guards&) = delete;
  Guards& operator=(const Guards&) = delete;
  ~Guards();

  // Covers those that bubblewrap could not, which are links. From then on it covers each again that
  // is replaced from outside, as git does with its configuration: the kernel then drops the mount.
  void keepUp(pid_t inside, const std::function<void(const std::exception&)>& onFailure) const;

 private:
  struct Held {
    Guard guard;
    Descriptor lock;
  };

  std::vector<Guard> guards_;
  std::vector<Held> held_;
};

}  // namespace flickmux::sandbox
