#include "backends/windows/injection.h"

#include <algorithm>
#include <array>

namespace flickmux::windows {
namespace {

constexpr int kUnassignedKey = 0xe8;

// Without the flag, these are taken for their twins on the number pad or the left hand.
constexpr std::array kExtendedKeys{VK_INSERT, VK_DELETE, VK_HOME,     VK_END,   VK_PRIOR,
                                   VK_NEXT,   VK_LEFT,   VK_UP,       VK_RIGHT, VK_DOWN,
                                   VK_LWIN,   VK_RWIN,   VK_RCONTROL, VK_RMENU, VK_APPS};

// An absolute position counts 65,536 steps across all monitors. The middle of the pixel is the
// aim, so that rounding cannot reach its neighbour.
LONG toSteps(LONG pixel, int originMetric, int sizeMetric) {
  constexpr double kSteps = 65536;
  const double share =
      (pixel - GetSystemMetrics(originMetric) + 0.5) / GetSystemMetrics(sizeMetric);
  return static_cast<LONG>(std::clamp(share * kSteps, 0.0, kSteps - 1));
}

INPUT mouseEvent(POINT point, DWORD flags, DWORD data = 0) {
  INPUT input{};
  input.type = INPUT_MOUSE;
  input.mi.dx = toSteps(point.x, SM_XVIRTUALSCREEN, SM_CXVIRTUALSCREEN);
  input.mi.dy = toSteps(point.y, SM_YVIRTUALSCREEN, SM_CYVIRTUALSCREEN);
  input.mi.mouseData = data;
  input.mi.dwFlags = flags | MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
  input.mi.dwExtraInfo = kOwnInput;
  return input;
}

}  // namespace

INPUT moveTo(POINT point) { return mouseEvent(point, 0); }

INPUT buttonAt(POINT point, Button button, bool down) {
  if (button == Button::Back || button == Button::Forward) {
    return mouseEvent(point, down ? MOUSEEVENTF_XDOWN : MOUSEEVENTF_XUP,
                      button == Button::Back ? XBUTTON1 : XBUTTON2);
  }
  if (button == Button::Middle) {
    return mouseEvent(point, down ? MOUSEEVENTF_MIDDLEDOWN : MOUSEEVENTF_MIDDLEUP);
  }
  // A hook hears buttons after a left-handed user's swap, but injected ones have yet to pass it.
  const bool swapped = GetSystemMetrics(SM_SWAPBUTTON) != 0;
  if ((button == Button::Left) != swapped) {
    return mouseEvent(point, down ? MOUSEEVENTF_LEFTDOWN : MOUSEEVENTF_LEFTUP);
  }
  return mouseEvent(point, down ? MOUSEEVENTF_RIGHTDOWN : MOUSEEVENTF_RIGHTUP);
}

INPUT wheelAt(POINT point, bool sideways, int delta) {
  return mouseEvent(point, sideways ? MOUSEEVENTF_HWHEEL : MOUSEEVENTF_WHEEL,
                    static_cast<DWORD>(delta));
}

INPUT keyEvent(int key, bool down, HKL layout) {
  INPUT input{};
  input.type = INPUT_KEYBOARD;
  input.ki.wVk = static_cast<WORD>(key);
  // Browsers and games read the scan code.
  input.ki.wScan = static_cast<WORD>(MapVirtualKeyExW(key, MAPVK_VK_TO_VSC, layout));
  if (!down) input.ki.dwFlags |= KEYEVENTF_KEYUP;
  if (std::ranges::count(kExtendedKeys, key) > 0) input.ki.dwFlags |= KEYEVENTF_EXTENDEDKEY;
  input.ki.dwExtraInfo = kOwnInput;
  return input;
}

std::vector<INPUT> maskModifiers() {
  return {keyEvent(kUnassignedKey, true), keyEvent(kUnassignedKey, false)};
}

bool inject(std::vector<INPUT> inputs) {
  const auto count = static_cast<UINT>(inputs.size());
  return SendInput(count, inputs.data(), sizeof(INPUT)) == count;
}

}  // namespace flickmux::windows
