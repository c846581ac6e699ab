#include "addon/hook_object.h"

#include <mutex>
#include <string>
#include <utility>

#include "addon/hook_values.h"

#ifdef FLICKMUX_X11
#include "backends/x11/x11_backend.h"
#endif

namespace flickmux {
namespace {

// Strokes that wait for a stalled JavaScript thread are stale long before there are this many.
constexpr int kMaxQueuedStrokes = 64;

OpenBackend findBackend(const std::string& name, [[maybe_unused]] const std::string& display) {
#ifdef FLICKMUX_X11
  if (name == "x11") {
    return [display](Pipeline& pipeline) { return x11::openBackend(display, pipeline); };
  }
#endif
  throw std::runtime_error("This build of flickmux has no " + name +
                           " back end. It needs Linux and the xcb headers (libxcb-xinput-dev and "
                           "libxcb-xtest0-dev): install them and rebuild, or use uiohook.");
}

}  // namespace

// The queue from the hook thread to JavaScript. Either side may outlive the other.
class HookObject::Outbox : public std::enable_shared_from_this<Outbox> {
 public:
  void open(Napi::Function onEvent) {
    function_ = Napi::ThreadSafeFunction::New(onEvent.Env(), onEvent, "flickmux hook", 0, 1,
                                              [self = shared_from_this()](Napi::Env) {
                                                const std::scoped_lock lock(self->mutex_);
                                                self->closed_ = true;
                                              });
  }

  // Never blocks the hook thread.
  void post(Report report) {
    const std::scoped_lock lock(mutex_);
    if (closed_ || (queued_ >= kMaxQueuedStrokes && report.kind != Report::Kind::Lost)) return;
    ++queued_;
    function_.NonBlockingCall([self = shared_from_this(), report = std::move(report)](
                                  Napi::Env env, Napi::Function onEvent) {
      if (self->take()) onEvent.Call({fromReport(env, report)});
    });
  }

  // Drops what is queued, and lets the process exit.
  void close() {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(closed_, true)) function_.Release();
  }

 private:
  bool take() {
    const std::scoped_lock lock(mutex_);
    --queued_;
    return !closed_;
  }

  std::mutex mutex_;
  Napi::ThreadSafeFunction function_;
  int queued_ = 0;
  bool closed_ = false;
};

Napi::Function HookObject::define(Napi::Env env) {
  Napi::Function hook = DefineClass(env, "Hook",
                                    {
                                        InstanceMethod<&HookObject::configure>("configure"),
                                        InstanceMethod<&HookObject::close>("close"),
                                    });
#ifdef FLICKMUX_X11
  hook.Set("checkDisplay", Napi::Function::New(env, [](const Napi::CallbackInfo& info) {
             x11::checkDisplay(info[0].ToString());
           }));
#endif
  return hook;
}

HookObject::HookObject(const Napi::CallbackInfo& info)
    : ObjectWrap(info), outbox_(std::make_shared<Outbox>()) {
  OpenBackend open = findBackend(info[0].ToString(), info[1].ToString());
  Configuration configuration = toConfiguration(info[2], info[3]);
  outbox_->open(info[4].As<Napi::Function>());
  thread_ = std::make_unique<HookThread>(
      std::move(open), std::move(configuration),
      [outbox = outbox_](Report report) { outbox->post(std::move(report)); });
}

void HookObject::configure(const Napi::CallbackInfo& info) {
  Configuration configuration = toConfiguration(info[0], info[1]);
  if (thread_) thread_->configure(std::move(configuration));
}

void HookObject::close(const Napi::CallbackInfo& /*info*/) {
  thread_.reset();
  outbox_->close();
}

}  // namespace flickmux
