#include "backends/windows/output/layered_window.h"

namespace flickmux::windows {
namespace {

const wchar_t* windowClass() {
  static const wchar_t* const name = [] {
    WNDCLASSW kind{};
    kind.lpfnWndProc = DefWindowProcW;
    kind.hInstance = GetModuleHandleW(nullptr);
    kind.lpszClassName = L"flickmux-overlay";
    require(RegisterClassW(&kind), "register the overlay's windows");
    return kind.lpszClassName;
  }();
  return name;
}

}  // namespace

LayeredWindow::LayeredWindow() {
  constexpr DWORD kGhostly =
      WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_TOPMOST;
  window_.reset(require(CreateWindowExW(kGhostly, windowClass(), L"", WS_POPUP, 0, 0, 0, 0, nullptr,
                                        nullptr, GetModuleHandleW(nullptr), nullptr),
                        "open the overlay"));
}

void LayeredWindow::show(const Canvas& canvas, const Rect& area, BYTE opacity) const {
  POINT corner{area.x, area.y};
  SIZE size{area.width, area.height};
  POINT origin{};
  BLENDFUNCTION blend{AC_SRC_OVER, 0, opacity, AC_SRC_ALPHA};
  // It may fail while the screen is locked or changing, which must not end the overlay.
  UpdateLayeredWindow(window_.get(), nullptr, &corner, &size, canvas.context(), &origin, 0, &blend,
                      ULW_ALPHA);
  SetWindowPos(window_.get(), HWND_TOPMOST, 0, 0, 0, 0,
               SWP_SHOWWINDOW | SWP_NOACTIVATE | SWP_NOMOVE | SWP_NOSIZE);
}

}  // namespace flickmux::windows
