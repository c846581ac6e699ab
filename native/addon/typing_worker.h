#pragma once

#include <napi.h>

#include <functional>
#include <utility>

namespace flickmux {

// Runs a job on Node's thread pool, since typing waits for the display and between keys.
class TypingWorker : public Napi::AsyncWorker {
 public:
  // Rejects with the message of whatever the job throws.
  static Napi::Promise start(Napi::Env env, std::function<void()> job) {
    // A queued worker deletes itself.
    auto* worker = new TypingWorker(env, std::move(job));
    worker->Queue();
    return worker->done_.Promise();
  }

 private:
  TypingWorker(Napi::Env env, std::function<void()> job)
      : AsyncWorker(env), done_(env), job_(std::move(job)) {}

  void Execute() override { job_(); }
  void OnOK() override { done_.Resolve(Env().Undefined()); }
  void OnError(const Napi::Error& error) override { done_.Reject(error.Value()); }

  Napi::Promise::Deferred done_;
  std::function<void()> job_;
};

}  // namespace flickmux
