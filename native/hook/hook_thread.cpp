#include "hook/hook_thread.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace flickmux {
namespace {

// A live display answers within milliseconds.
constexpr std::chrono::seconds kPatience{2};

}  // namespace

class HookThread::Loop {
 public:
  Loop(OpenBackend open, Configuration configuration, ReportSink sink)
      : open_(std::move(open)),
        sink_(std::move(sink)),
        trigger_(configuration.settings.trigger),
        pipeline_(std::move(configuration), sink_) {}

  void run() {
    std::optional<std::string> failure;
    try {
      serve();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    {
      const std::scoped_lock lock(mutex_);
      backend_.reset();
      ended_ = true;
    }
    changed_.notify_all();
    if (failure) sink_({.kind = Report::Kind::Lost, .reason = *failure});
  }

  void configure(Configuration configuration) {
    std::unique_lock lock(mutex_);
    pending_ = std::move(configuration);
    if (backend_) backend_->wake();
    changed_.wait_for(lock, kPatience, [this] { return ended_ || (!pending_ && !applying_); });
  }

  // False when the thread is still waiting for the display.
  bool stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    if (backend_) backend_->wake();
    return changed_.wait_for(lock, kPatience, [this] { return ended_; });
  }

 private:
  void serve() {
    auto opened = open_(pipeline_);
    {
      const std::scoped_lock lock(mutex_);
      backend_ = std::move(opened);
    }
    backend_->grab(trigger_);
    sink_({.kind = Report::Kind::Ready});
    while (followOrders()) {
      backend_->pump();
    }
    backend_->letGo();
  }

  // False when it is time to stop. The lock is never held while waiting for the display.
  bool followOrders() {
    std::unique_lock lock(mutex_);
    auto configuration = std::exchange(pending_, std::nullopt);
    if (configuration) {
      applying_ = true;
      lock.unlock();
      apply(std::move(*configuration));
      lock.lock();
      applying_ = false;
      changed_.notify_all();
    }
    return !stopping_;
  }

  void apply(Configuration configuration) {
    const Button trigger = configuration.settings.trigger;
    pipeline_.configure(std::move(configuration));
    if (trigger == std::exchange(trigger_, trigger)) return;
    try {
      backend_->grab(trigger);
    } catch (const std::exception&) {
      // The old trigger may be withheld at this moment.
      backend_->letGo();
      throw;
    }
  }

  OpenBackend open_;
  ReportSink sink_;
  Button trigger_;
  Pipeline pipeline_;

  std::mutex mutex_;
  std::condition_variable changed_;
  // Only the hook thread sets it, and so reads it without the lock.
  std::unique_ptr<Backend> backend_;
  std::optional<Configuration> pending_;
  bool applying_ = false;
  bool stopping_ = false;
  bool ended_ = false;
};

HookThread::HookThread(OpenBackend open, Configuration configuration, ReportSink sink)
    : loop_(std::make_shared<Loop>(std::move(open), std::move(configuration), std::move(sink))),
      thread_([loop = loop_] { loop->run(); }) {}

HookThread::~HookThread() {
  if (loop_->stop()) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void HookThread::configure(Configuration configuration) {
  loop_->configure(std::move(configuration));
}

}  // namespace flickmux
