#include "core/capture.h"

#include <algorithm>

namespace flickmux {

using Kind = Input::Kind;

Step Capture::step(const Input& input) {
  Step step;
  // Judged by the event's own time, so that a late Tick changes nothing.
  if (const auto due = deadline(); due && input.at.ms >= *due) handOver(step);

  switch (state_) {
    case State::Idle:
      whenIdle(input, step);
      break;
    case State::Withheld:
      whenWithheld(input, step);
      break;
    case State::Drawing:
      whenDrawing(input, step);
      break;
    case State::Cancelled:
      whenCancelled(input, step);
      break;
  }

  // If it passed, this button event would overtake the replayed press that came before it.
  const bool isButton = input.kind == Kind::Press || input.kind == Kind::Release;
  if (isButton && step.verdict == Verdict::Pass && !step.replays.empty()) {
    step.verdict = Verdict::Swallow;
    step.replays.push_back(input);
  }
  return step;
}

Step Capture::letGo() {
  Step step;
  if (state_ == State::Withheld) handOver(step);
  if (state_ == State::Drawing) step.outcome = Outcome::Cancelled;
  state_ = State::Idle;
  return step;
}

std::optional<double> Capture::deadline() const {
  if (state_ != State::Withheld) return std::nullopt;
  return press_.ms + settings_.holdMs;
}

void Capture::whenIdle(const Input& input, Step& step) {
  if (input.kind != Kind::Press || input.button != next_.trigger) return;
  settings_ = next_;
  press_ = input.at;
  elapsedMs_ = 0;
  sampler_.begin({press_.x, press_.y, 0}, settings_.sampling);
  state_ = State::Withheld;
  step.verdict = Verdict::Swallow;
}

void Capture::whenWithheld(const Input& input, Step& step) {
  const bool isTrigger = input.button == settings_.trigger;
  switch (input.kind) {
    case Kind::Move:
      sampler_.add(sample(input.at));
      if (distance(press_, input.at) >= settings_.startPx) state_ = State::Drawing;
      break;
    case Kind::Press:
      if (isTrigger) {
        // The back end missed a release.
        replayClick(step);
      } else {
        // A chord is the application's.
        handOver(step);
      }
      whenIdle(input, step);
      break;
    case Kind::Release:
      if (!isTrigger) break;
      if (distance(press_, input.at) >= settings_.startPx) {
        whenDrawing(input, step);
      } else {
        replayClick(step);
        step.verdict = Verdict::Swallow;
      }
      break;
    case Kind::Escape:
    case Kind::Tick:
      break;
  }
}

void Capture::whenDrawing(const Input& input, Step& step) {
  const bool isTrigger = input.button == settings_.trigger;
  switch (input.kind) {
    case Kind::Move:
      sampler_.add(sample(input.at));
      break;
    case Kind::Press:
      cancel(step);
      whenCancelled(input, step);
      break;
    case Kind::Release:
      if (!isTrigger) break;
      sampler_.finish(sample(input.at));
      step.verdict = Verdict::Swallow;
      if (pathLength(stroke()) < settings_.minLengthPx) {
        replayClick(step);
        step.outcome = Outcome::Short;
      } else {
        state_ = State::Idle;
        step.outcome = Outcome::Stroke;
      }
      break;
    case Kind::Escape:
      cancel(step);
      step.verdict = Verdict::Swallow;
      break;
    case Kind::Tick:
      break;
  }
}

void Capture::whenCancelled(const Input& input, Step& step) {
  switch (input.kind) {
    case Kind::Press:
      if (!swallowed_.insert(input.button).second && input.button == settings_.trigger) {
        // The back end missed a release, and waiting for it would keep the mouse for ever.
        state_ = State::Idle;
        whenIdle(input, step);
      } else {
        step.verdict = Verdict::Swallow;
      }
      break;
    case Kind::Release:
      if (swallowed_.erase(input.button) > 0) step.verdict = Verdict::Swallow;
      if (swallowed_.empty()) state_ = State::Idle;
      break;
    case Kind::Move:
    case Kind::Escape:
    case Kind::Tick:
      break;
  }
}

// Events from two devices can be stamped out of order, but a stroke's time never runs backwards.
Point Capture::sample(Point at) {
  elapsedMs_ = std::max(elapsedMs_, at.ms - press_.ms);
  return {at.x, at.y, elapsedMs_};
}

void Capture::handOver(Step& step) {
  step.replays.push_back({Kind::Press, press_, settings_.trigger});
  state_ = State::Idle;
}

void Capture::replayClick(Step& step) {
  handOver(step);
  step.replays.push_back({Kind::Release, press_, settings_.trigger});
}

void Capture::cancel(Step& step) {
  swallowed_ = {settings_.trigger};
  state_ = State::Cancelled;
  step.outcome = Outcome::Cancelled;
}

}  // namespace flickmux
