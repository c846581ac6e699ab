#include "output/overlay.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace flickmux {
namespace {

// What has had no update for this long was left behind by a caller that stalled.
constexpr std::chrono::seconds kAbandonedAfter{3};
// A hand rests while its owner reads, and X11 does not tell whether a side button is down.
constexpr std::chrono::seconds kSheetAbandonedAfter{60};
// How often to ask a display whether a sheet has appeared.
constexpr std::chrono::milliseconds kLookEvery{20};
// Bounds the memory behind a frozen display: about a minute of drawing.
constexpr std::size_t kMaxQueuedPoints = 4096;

}  // namespace

Overlay::Overlay(std::unique_ptr<Surface> surface)
    : surface_(std::move(surface)), thread_([this] { run(); }) {}

Overlay::~Overlay() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  surface_->interrupt();
  thread_.join();
}

template <typename Edit>
void Overlay::post(const Edit& edit) {
  {
    const std::scoped_lock lock(mutex_);
    edit(changes_ ? *changes_ : changes_.emplace(Changes{}));
  }
  wake_.notify_one();
}

void Overlay::extendTrail(Stroke points, bool first) {
  post([&](Changes& changes) {
    if (first) {
      changes.clearTrail = true;
      changes.points.clear();
    }
    const Stroke kept =
        points.first(std::min(points.size(), kMaxQueuedPoints - changes.points.size()));
    changes.points.insert(changes.points.end(), kept.begin(), kept.end());
  });
}

void Overlay::clearTrail() { extendTrail({}, true); }

void Overlay::showHint(Hint hint, std::optional<std::chrono::milliseconds> hideAfter) {
  post([&](Changes& changes) {
    changes.hint = std::move(hint);
    changes.hideAt.reset();
    sheetRefused_ = false;
    sheetShownAt_.reset();
    if (hideAfter) changes.hideAt = Clock::now() + *hideAfter;
  });
}

void Overlay::hideHint() { showHint({}, std::nullopt); }

Overlay::SheetState Overlay::sheetState() {
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  return {sheetRefused_,
          std::chrono::floor<std::chrono::milliseconds>(now - sheetShownAt_.value_or(now))};
}

void Overlay::run() {
  try {
    surface_->prepare();
    while (const auto changes = awaitChanges()) {
      apply(*changes);
      expire();
      surface_->present();
      noteSheet();
    }
  } catch (const std::exception&) {
    // The display has gone, which the hook reports. Letting go of it leaves nothing on screen.
    surface_->interrupt();
    const std::scoped_lock lock(mutex_);
    sheetShownAt_.reset();
  }
}

// Empty changes when a deadline has come, and none at all when the overlay is closing.
std::optional<Overlay::Changes> Overlay::awaitChanges() {
  std::unique_lock lock(mutex_);
  const auto ready = [this] { return closing_ || changes_; };
  auto deadline = hideAt_;
  for (const auto& other : {abandonedAt_, lookAgainAt_}) {
    if (!deadline || (other && other < deadline)) deadline = other;
  }
  if (deadline) {
    wake_.wait_until(lock, *deadline, ready);
  } else {
    wake_.wait(lock, ready);
  }
  if (closing_) return std::nullopt;
  return std::exchange(changes_, std::nullopt).value_or(Changes{});
}

void Overlay::apply(const Changes& changes) {
  if (changes.clearTrail && std::exchange(trailShown_, false)) surface_->clearTrail();
  if (!changes.points.empty()) {
    surface_->extendTrail(changes.points);
    trailShown_ = true;
  }
  if (changes.hint) {
    if (changes.hint->text.empty()) {
      surface_->hideHint();
    } else if (*changes.hint != hint_) {
      sheetFits_ = !changes.hint->sheet.empty() && surface_->showSheet(changes.hint->sheet);
      if (!sheetFits_) surface_->showHint(*changes.hint);
    }
    hint_ = *changes.hint;
    hideAt_ = changes.hideAt;
  }
  if (changes.hint || !changes.points.empty()) {
    abandonedAt_ = Clock::now() + (hint_.sheet.empty() ? kAbandonedAfter : kSheetAbandonedAfter);
  }
}

void Overlay::expire() {
  const auto now = Clock::now();
  bool abandoned = abandonedAt_ && now >= *abandonedAt_;
  // A hand that rests in the middle of a stroke sends no points either.
  if (abandoned && surface_->isButtonDown()) {
    abandoned = false;
    abandonedAt_ = now + kAbandonedAfter;
  }
  if (abandoned && std::exchange(trailShown_, false)) surface_->clearTrail();
  if (hideAt_ ? now >= *hideAt_ : abandoned) {
    surface_->hideHint();
    hint_ = {};
    hideAt_.reset();
  }
  if (!trailShown_ && (hint_.text.empty() || hideAt_)) abandonedAt_.reset();
}

void Overlay::noteSheet() {
  const bool wanted = !hint_.sheet.empty();
  const bool shown = wanted && sheetFits_ && surface_->isSheetOnScreen();
  const auto now = Clock::now();
  lookAgainAt_.reset();
  if (wanted && sheetFits_ && !shown) lookAgainAt_ = now + kLookEvery;

  const std::scoped_lock lock(mutex_);
  // What is on the screen says nothing of a hint that has been posted since.
  if (changes_ && changes_->hint) return;
  sheetRefused_ = wanted && !sheetFits_;
  sheetShownAt_ = shown ? sheetShownAt_.value_or(now) : std::optional<Clock::time_point>();
}

}  // namespace flickmux
