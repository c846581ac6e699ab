#include "backends/windows/system.h"

#include <shellscalingapi.h>

#include <algorithm>
#include <cmath>
#include <system_error>

namespace flickmux::windows {

void fail(std::string_view doing) {
  const auto code = static_cast<int>(GetLastError());
  throw std::system_error(code, std::system_category(), "Cannot " + std::string(doing));
}

std::string toUtf8(std::wstring_view text) {
  // A UTF-16 unit takes three bytes at the most.
  std::string bytes(text.size() * 3, '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

std::wstring toUtf16(std::string_view text) {
  std::wstring units(text.size(), L'\0');
  units.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   units.data(), static_cast<int>(units.size())));
  return units;
}

void useRealPixels() { SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE); }

double scaleAt(POINT point) {
  UINT across = 0;
  UINT down = 0;
  const HRESULT result = GetDpiForMonitor(MonitorFromPoint(point, MONITOR_DEFAULTTONEAREST),
                                          MDT_EFFECTIVE_DPI, &across, &down);
  return SUCCEEDED(result) ? static_cast<double>(across) / USER_DEFAULT_SCREEN_DPI : 1;
}

RECT boundsOf(HMONITOR monitor) {
  MONITORINFO info{};
  info.cbSize = sizeof info;
  GetMonitorInfoW(monitor, &info);
  return info.rcMonitor;
}

bool isDown(int key) { return GetAsyncKeyState(key) < 0; }

void dispatchMessages() {
  MSG message;
  while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE)) {
    DispatchMessageW(&message);
  }
}

void awaitMessages(double limitMs, HANDLE event) {
  const auto limit = static_cast<DWORD>(std::ceil(std::max(limitMs, 0.0)));
  MsgWaitForMultipleObjectsEx(event == nullptr ? 0 : 1, &event, limit, QS_ALLINPUT,
                              MWMO_INPUTAVAILABLE);
  dispatchMessages();
}

}  // namespace flickmux::windows
