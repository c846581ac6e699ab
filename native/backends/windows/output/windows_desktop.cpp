#include <windows.h>
// After windows.h, which it needs.
#include <dwmapi.h>

#include <cstdint>
#include <vector>

#include "backends/windows/applications.h"
#include "backends/windows/injection.h"
#include "backends/windows/output/windows_output.h"

namespace flickmux::windows {
namespace {

// Roughly the windows that Alt+Tab offers, on any virtual desktop.
bool isApplication(HWND window) {
  DWORD cloaked = 0;
  DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloaked, sizeof cloaked);
  return IsWindowVisible(window) && (cloaked & ~DWORD{DWM_CLOAKED_SHELL}) == 0 &&
         GetWindow(window, GW_OWNER) == nullptr &&
         (GetWindowLongPtrW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) == 0;
}

BOOL CALLBACK collect(HWND window, LPARAM found) {
  if (isApplication(window)) {
    reinterpret_cast<std::vector<Window>*>(found)->push_back(describe(window).value_or(Window{}));
  }
  return TRUE;
}

class WindowsDesktop final : public Desktop {
 public:
  std::vector<Window> windows() override {
    std::vector<Window> found;
    EnumWindows(collect, reinterpret_cast<LPARAM>(&found));
    return found;
  }

  std::uint64_t focused() override {
    return reinterpret_cast<std::uintptr_t>(GetForegroundWindow());
  }

  void requestFocus(std::uint64_t id) override {
    const auto window = reinterpret_cast<HWND>(static_cast<std::uintptr_t>(id));
    // A window is disabled while it has a dialog open.
    if (!IsWindowEnabled(window)) return;
    if (IsIconic(window)) ShowWindowAsync(window, SW_RESTORE);
    // A background process may move the focus only if the last input was its own.
    inject(maskModifiers());
    SetForegroundWindow(window);
  }
};

}  // namespace

std::unique_ptr<Desktop> openDesktop() { return std::make_unique<WindowsDesktop>(); }

}  // namespace flickmux::windows
