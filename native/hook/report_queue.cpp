#include "hook/report_queue.h"

#include <utility>

namespace flickmux {

void ReportQueue::push(Report report, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  entries_.push_back({std::move(report), now + kOverdue});
}

std::optional<Report> ReportQueue::take(Clock::time_point now) {
  using Kind = Report::Kind;
  const std::scoped_lock lock(mutex_);
  if (entries_.empty()) return std::nullopt;
  Report report = std::move(entries_.front().report);
  const bool overdue = now >= entries_.front().due;
  entries_.pop_front();

  if (report.kind == Kind::Settled) {
    if (std::exchange(skipSettled_, false)) return std::nullopt;
    if (overdue) report.cancelled = true;
  }
  if (overdue && (report.kind == Kind::Stroke || report.kind == Kind::Chord)) {
    skipSettled_ = report.unsettled;
    if (report.kind == Kind::Chord) return std::nullopt;
    return Report{.kind = Kind::Cancelled};
  }
  return report;
}

std::optional<ReportQueue::Clock::time_point> ReportQueue::deadline() const {
  const std::scoped_lock lock(mutex_);
  if (entries_.empty()) return std::nullopt;
  return entries_.front().due;
}

}  // namespace flickmux
