#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/input.h"

namespace flickmux {

// A system's buttons in the order of its own numbers, which start at 1.
using ButtonMap = std::span<const Button>;

inline constexpr std::array kX11Buttons{
    Button::Left,      Button::Middle,     Button::Right, Button::WheelUp, Button::WheelDown,
    Button::WheelLeft, Button::WheelRight, Button::Back,  Button::Forward,
};

// The same on every OS, and not X11's order. It has no numbers for the wheel, so
// src/input/uiohook.ts gives it the last two.
inline constexpr std::array kUiohookButtons{
    Button::Left,    Button::Right,   Button::Middle,    Button::Back,
    Button::Forward, Button::WheelUp, Button::WheelDown,
};

// From BTN_LEFT on. These are physical: a desktop swaps them only after evdev has had them.
inline constexpr std::array kEvdevButtons{
    Button::Left, Button::Right, Button::Middle, Button::Back, Button::Forward,
};
inline constexpr std::array kLeftHandedEvdevButtons{
    Button::Right, Button::Left, Button::Middle, Button::Back, Button::Forward,
};

// Quartz counts from 0, so its numbers are one less. It has already swapped left and right.
inline constexpr auto kQuartzButtons = kEvdevButtons;

constexpr Button buttonFor(ButtonMap map, int number) {
  return number >= 1 && number <= std::ssize(map) ? map[number - 1] : Button::Other;
}

// 0 when the system has no such button.
constexpr int numberFor(ButtonMap map, Button button) {
  const auto found = std::find(map.begin(), map.end(), button);
  return found == map.end() ? 0 : static_cast<int>(found - map.begin()) + 1;
}

}  // namespace flickmux
