#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "output/surface.h"

namespace flickmux {

// Drives a Surface from a thread that sleeps while nothing is shown. No call waits for the display:
// changes that pile up behind a slow one are merged.
class Overlay {
 public:
  explicit Overlay(std::unique_ptr<Surface> surface);
  ~Overlay();

  void extendTrail(Stroke points, bool first);
  void clearTrail();
  void showHint(Hint hint, std::optional<std::chrono::milliseconds> hideAfter);
  void hideHint();

  struct SheetState {
    // It did not fit, or there is no font.
    bool refused = false;
    std::chrono::milliseconds shownFor{0};
  };
  // What has become of the last hint's sheet.
  SheetState sheetState();

 private:
  using Clock = std::chrono::steady_clock;

  struct Changes {
    bool clearTrail = false;
    std::vector<Point> points;
    // One with no text hides the hint.
    std::optional<Hint> hint;
    std::optional<Clock::time_point> hideAt;
  };

  template <typename Edit>
  void post(const Edit& edit);
  void run();
  std::optional<Changes> awaitChanges();
  void apply(const Changes& changes);
  void expire();
  void noteSheet();

  std::unique_ptr<Surface> surface_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Changes> changes_;
  bool closing_ = false;
  // These two are about the last hint that was posted.
  bool sheetRefused_ = false;
  std::optional<Clock::time_point> sheetShownAt_;

  // Only the thread uses these.
  bool trailShown_ = false;
  Hint hint_;
  bool sheetFits_ = false;
  std::optional<Clock::time_point> lookAgainAt_;
  std::optional<Clock::time_point> hideAt_;
  std::optional<Clock::time_point> abandonedAt_;

  std::thread thread_;
};

}  // namespace flickmux
