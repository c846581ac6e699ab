#pragma once

#include <memory>
#include <thread>

#include "hook/backend.h"
#include "hook/pipeline.h"

namespace flickmux {

// Runs a back end on its own thread, so that the mouse never waits for JavaScript.
// The sink is called on that thread: Ready once the button is grabbed, and Lost if the hook fails.
class HookThread {
 public:
  HookThread(OpenBackend open, Configuration configuration, ReportSink sink);
  // Returns once the mouse is the user's again. Like configure(), it gives up on a hung display
  // after a moment, and the thread then finishes by itself when the display answers.
  ~HookThread();
  HookThread(const HookThread&) = delete;
  HookThread& operator=(const HookThread&) = delete;

  // Returns once the configuration is in force.
  void configure(Configuration configuration);

 private:
  class Loop;

  std::shared_ptr<Loop> loop_;
  std::thread thread_;
};

}  // namespace flickmux
