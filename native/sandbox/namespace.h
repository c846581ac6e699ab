#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "backends/linux/descriptor.h"

namespace flickmux::sandbox {

// One of a sandbox's namespaces. Whoever made it has the rights there that its program lacks.
class Namespace {
 public:
  // `kind` is its name in /proc, such as "net".
  Namespace(pid_t member, const std::string& kind);

  // Runs `work` in there, in a process that shares this one's descriptors. It may only make system
  // calls, and returns false if one has failed. Then this throws "`failure`: what errno says".
  void visit(const std::string& failure, const std::function<bool()>& work) const;

 private:
  Descriptor own_;
  Descriptor owner_;
};

}  // namespace flickmux::sandbox
