#include "backends/windows/applications.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "backends/windows/system.h"

namespace flickmux::windows {
namespace {

constexpr int kLongestName = 1024;

OwnedHandle openProcess(HWND window) {
  return OwnedHandle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, processOf(window)));
}

std::string programOf(HWND window) {
  std::array<wchar_t, kLongestName> buffer{};
  DWORD length = kLongestName;
  const OwnedHandle process = openProcess(window);
  if (!process || !QueryFullProcessImageNameW(process.get(), 0, buffer.data(), &length)) return {};
  std::wstring_view name(buffer.data(), length);
  name.remove_prefix(name.rfind(L'\\') + 1);
  return toUtf8(name.substr(0, name.rfind(L'.')));
}

template <typename Read>
std::string textOf(HWND window, Read read) {
  std::array<wchar_t, kLongestName> buffer{};
  const auto length = static_cast<std::size_t>(read(window, buffer.data(), kLongestName));
  return toUtf8({buffer.data(), length});
}

// A maximised window also fills a monitor whose taskbar hides, but it keeps its title bar.
bool isFullScreen(HWND window) {
  if ((GetWindowLongPtrW(window, GWL_STYLE) & WS_CAPTION) == WS_CAPTION) return false;
  const RECT monitor = boundsOf(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST));
  RECT area{};
  return GetWindowRect(window, &area) && area.left <= monitor.left && area.top <= monitor.top &&
         area.right >= monitor.right && area.bottom >= monitor.bottom;
}

std::optional<DWORD> integrityOf(HANDLE process) {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(process, TOKEN_QUERY, &opened)) return std::nullopt;
  const OwnedHandle token(opened);
  struct {
    TOKEN_MANDATORY_LABEL label;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } answer{};
  DWORD size = 0;
  if (!GetTokenInformation(token.get(), TokenIntegrityLevel, &answer, sizeof answer, &size)) {
    return std::nullopt;
  }
  return *GetSidSubAuthority(answer.label.Label.Sid, 0);
}

}  // namespace

std::optional<Window> describe(HWND window) {
  if (window == nullptr) return std::nullopt;
  const std::string instance = textOf(window, GetClassNameW);
  return Window{
      .id = reinterpret_cast<std::uintptr_t>(window),
      .className = programOf(window),
      .instance = instance,
      .title = textOf(window, InternalGetWindowText),
      .fullScreen = isFullScreen(window),
      // Explorer moves the icons from the first of these to the second for a slide show.
      .desktop = instance == "Progman" || instance == "WorkerW" || window == GetDesktopWindow(),
  };
}

HWND windowAt(POINT point) { return GetAncestor(WindowFromPoint(point), GA_ROOT); }

DWORD processOf(HWND window) {
  DWORD process = 0;
  GetWindowThreadProcessId(window, &process);
  return process;
}

bool isOutOfReach(HWND window) {
  if (window == nullptr) return false;
  const OwnedHandle process = openProcess(window);
  const auto theirs = process ? integrityOf(process.get()) : std::nullopt;
  // A process that may not even be asked is above this one.
  return !theirs || theirs > integrityOf(GetCurrentProcess());
}

}  // namespace flickmux::windows
