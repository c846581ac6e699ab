#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>

#include "hook/report.h"

namespace flickmux {

// The reports on their way from the hook thread to JavaScript. It stays short without dropping
// any, because the hook halts once the oldest is overdue.
class ReportQueue {
 public:
  using Clock = std::chrono::steady_clock;

  // Far longer than a garbage collection or a reload, and short enough to be waited out.
  static constexpr std::chrono::seconds kOverdue{2};

  void push(Report report, Clock::time_point now);
  // An overdue gesture must not act, as the user has moved on: a stroke comes out as cancelled,
  // and a chord as nothing.
  std::optional<Report> take(Clock::time_point now);
  // When the oldest report is overdue.
  std::optional<Clock::time_point> deadline() const;

 private:
  struct Entry {
    Report report;
    Clock::time_point due;
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  bool skipSettled_ = false;
};

}  // namespace flickmux
