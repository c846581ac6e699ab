#pragma once

#include <functional>
#include <memory>

#include "core/input.h"
#include "hook/pipeline.h"

namespace flickmux {

// Translates between an OS and the pipeline. It lives on the hook thread, and throws
// std::runtime_error, with words for the user, when it cannot go on.
class Backend {
 public:
  // Leaves the mouse to the user, whatever state it is in.
  virtual ~Backend() = default;

  // Takes this button, in place of any taken before.
  virtual void grab(Button trigger) = 0;
  // Sleeps until there is input, a deadline or a call to wake(), and deals with it.
  virtual void pump() = 0;
  // Stops taking presses, and gives the application what it is owed.
  virtual void letGo() = 0;
  // The one call that other threads may make.
  virtual void wake() = 0;
};

using OpenBackend = std::function<std::unique_ptr<Backend>(Pipeline&)>;

}  // namespace flickmux
