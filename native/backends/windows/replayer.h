#pragma once

#include <windows.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace flickmux::windows {

// Injects what the application is owed, in order. It has a thread of its own because injected
// input waits for every hook, ours included, and the mouse stands still while the hook thread
// waits.
class Replayer {
 public:
  Replayer();
  // Sends what is left. The hooks must be gone by then.
  ~Replayer();
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;

  void owe(const INPUT& input);
  // Where the user's hand has the pointer. It goes back there after a replay.
  void setPointer(POINT point);
  // True until all that was owed has arrived. A button that passed meanwhile would overtake it.
  bool busy();

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<INPUT> owed_;
  POINT pointer_{};
  bool busy_ = false;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace flickmux::windows
