#include "backends/windows/replayer.h"

#include <algorithm>
#include <utility>

#include "backends/windows/injection.h"
#include "backends/windows/system.h"

namespace flickmux::windows {

Replayer::Replayer() : thread_([this] { run(); }) {}

Replayer::~Replayer() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Replayer::owe(const INPUT& input) {
  {
    const std::scoped_lock lock(mutex_);
    owed_.push_back(input);
    busy_ = true;
  }
  changed_.notify_one();
}

void Replayer::setPointer(POINT point) {
  const std::scoped_lock lock(mutex_);
  pointer_ = point;
}

bool Replayer::busy() {
  const std::scoped_lock lock(mutex_);
  return busy_;
}

void Replayer::run() {
  useRealPixels();
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return closing_ || busy_; });
    if (!busy_) return;
    std::vector<INPUT> batch = std::exchange(owed_, {});
    const bool pressesButtons =
        std::ranges::any_of(batch, [](const INPUT& input) { return input.type == INPUT_MOUSE; });
    const POINT home = pointer_;
    if (pressesButtons) batch.push_back(moveTo(home));
    lock.unlock();
    // It is refused on the lock screen, where nobody is owed a click.
    inject(std::move(batch));
    lock.lock();
    if (pressesButtons && (pointer_.x != home.x || pointer_.y != home.y)) {
      // Once only: chasing a hand that keeps moving would never end.
      const INPUT catchUp = moveTo(pointer_);
      lock.unlock();
      inject({catchUp});
      lock.lock();
    }
    busy_ = !owed_.empty();
  }
}

}  // namespace flickmux::windows
