// libFuzzer as a Node addon: fuzz(arguments, (bytes, done) => ...) runs until the process ends.
// libFuzzer has a thread of its own, so that the event loop turns and finalizers run.

#include <napi.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*target)(const std::uint8_t*, std::size_t));

namespace {

// libFuzzer's own timeout misses a hang on any thread but its own.
constexpr std::chrono::seconds kHang{60};

Napi::ThreadSafeFunction target;

int testOneInput(const std::uint8_t* data, std::size_t size) {
  const auto finished = std::make_shared<std::promise<void>>();
  const auto result = finished->get_future();
  target.BlockingCall([=](Napi::Env env, Napi::Function function) {
    const auto done = [finished](const Napi::CallbackInfo&) { finished->set_value(); };
    function.Call(
        {Napi::Buffer<std::uint8_t>::Copy(env, data, size), Napi::Function::New(env, done)});
  });
  if (result.wait_for(kHang) == std::future_status::timeout) {
    std::fputs("The input hangs.\n", stderr);
    std::abort();
  }
  return 0;
}

void drive(std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    pointers[i] = arguments[i].data();
  }
  int argc = static_cast<int>(arguments.size());
  char** argv = pointers.data();
  std::_Exit(LLVMFuzzerRunDriver(&argc, &argv, testOneInput));
}

void fuzz(const Napi::CallbackInfo& info) {
  const auto given = info[0].As<Napi::Array>();
  std::vector<std::string> arguments;
  for (std::uint32_t i = 0; i < given.Length(); ++i) {
    arguments.push_back(given.Get(i).ToString());
  }
  target = Napi::ThreadSafeFunction::New(info.Env(), info[1].As<Napi::Function>(), "fuzz", 0, 1);
  // libFuzzer ends with exit(), which would destroy Node's static objects under its main thread.
  on_exit([](int status, void*) { std::_Exit(status); }, nullptr);
  std::thread(drive, std::move(arguments)).detach();
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("fuzz", Napi::Function::New(env, fuzz));
  return exports;
}

}  // namespace

NODE_API_MODULE(fuzz_driver, init)
