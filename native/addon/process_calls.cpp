#include "addon/process_calls.h"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <vector>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace flickmux {

void defineProcessCalls([[maybe_unused]] Napi::Object exports) {
#ifdef __GLIBC__
  const auto keepHeapSmall = [](const Napi::CallbackInfo&) {
    // These are glibc's own values. Once they are set, it no longer raises them after a large
    // block.
    constexpr int threshold = 128 * 1024;
    // NOLINTBEGIN(concurrency-mt-unsafe): glibc takes its main arena's lock
    mallopt(M_MMAP_THRESHOLD, threshold);
    mallopt(M_TRIM_THRESHOLD, threshold);
    // NOLINTEND(concurrency-mt-unsafe)
  };
  exports.Set("keepHeapSmall", Napi::Function::New(exports.Env(), keepHeapSmall));
  const auto trimHeap = [](const Napi::CallbackInfo&) { malloc_trim(0); };
  exports.Set("trimHeap", Napi::Function::New(exports.Env(), trimHeap));
#endif
#ifndef _WIN32
  const auto become = [](const Napi::CallbackInfo& info) {
    std::vector<std::string> words;
    words.reserve(info.Length());
    for (std::size_t at = 0; at < info.Length(); ++at)
      words.push_back(info[at].ToString());
    if (words.empty()) throw Napi::TypeError::New(info.Env(), "A program is needed.");
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words)
      argv.push_back(word.data());
    argv.push_back(nullptr);

    // Node has marked even these to be closed.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      fcntl(stream, F_SETFD, 0);
    execv(argv.front(), argv.data());
    const std::string cause = std::generic_category().message(errno);
    throw Napi::Error::New(info.Env(), words.front() + ": " + cause);
  };
  exports.Set("become", Napi::Function::New(exports.Env(), become));
#endif
}

}  // namespace flickmux
