#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "hook/backend.h"
#include "hook/pipeline.h"
#include "hook/report_queue.h"

namespace flickmux {

// Runs a back end on its own thread, so that the mouse never waits for JavaScript.
// It queues Ready once the button is grabbed, and Lost if the hook fails.
class HookThread {
 public:
  using Order = std::function<Step(Pipeline&)>;

  // `announce` is called on the hook thread, once for each report that it has queued.
  HookThread(OpenBackend open, Configuration configuration, std::shared_ptr<ReportQueue> reports,
             std::function<void()> announce);
  // Returns once the mouse is the user's again. Like order(), it gives up on a hung display
  // after a moment, and the thread then finishes by itself when the display answers.
  ~HookThread();
  HookThread(const HookThread&) = delete;
  HookThread& operator=(const HookThread&) = delete;

  // Changes the pipeline on its own thread, and returns once the change is in force.
  void order(Order order);

 private:
  class Loop;

  std::shared_ptr<Loop> loop_;
  std::thread thread_;
};

}  // namespace flickmux
