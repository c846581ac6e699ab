#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace flickmux::windows {

template <auto release>
struct Releaser {
  template <typename Handle>
  void operator()(Handle handle) const {
    release(handle);
  }
};

template <typename Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

using OwnedHandle = Owned<HANDLE, CloseHandle>;

// Throws "Cannot <doing>", with the reason that the last call gave.
[[noreturn]] void fail(std::string_view doing);

template <typename Result>
Result require(Result result, std::string_view doing) {
  if (!result) fail(doing);
  return result;
}

std::string toUtf8(std::wstring_view text);
std::wstring toUtf16(std::string_view text);

// From now on this thread counts in real pixels on every monitor, as a low-level hook does.
void useRealPixels();

// Screen pixels to a logical pixel, on the monitor nearest to the point.
double scaleAt(POINT point);

RECT boundsOf(HMONITOR monitor);

bool isDown(int key);

// Runs this thread's hooks and window procedures for everything that waits.
void dispatchMessages();

// The same, after sleeping until there is something, or `event` is set, or the time is up.
void awaitMessages(double limitMs, HANDLE event = nullptr);

}  // namespace flickmux::windows
