#include <malloc.h>
#include <napi.h>

namespace {

// Other C libraries give memory back by themselves.
Napi::Object define([[maybe_unused]] Napi::Env env, Napi::Object exports) {
#ifdef __GLIBC__
  const auto keepSmall = [](const Napi::CallbackInfo&) {
    // glibc's own value. Once it has been set, glibc does not raise it after a large block.
    constexpr int kThreshold = 128 << 10;
    mallopt(M_MMAP_THRESHOLD, kThreshold);
    mallopt(M_TRIM_THRESHOLD, kThreshold);
  };
  exports.Set("keepSmall", Napi::Function::New(env, keepSmall));
  exports.Set("trim", Napi::Function::New(env, [](const Napi::CallbackInfo&) { malloc_trim(0); }));
#endif
  return exports;
}

}  // namespace

NODE_API_MODULE(flickmux_heap, define)
