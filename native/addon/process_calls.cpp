#include "addon/process_calls.h"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <vector>
#endif

namespace flickmux {

void defineProcessCalls([[maybe_unused]] Napi::Object exports) {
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
