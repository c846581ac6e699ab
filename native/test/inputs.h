#pragma once

#include <vector>

#include "core/capture.h"

namespace flickmux {

using Kind = Input::Kind;

inline Input press(double ms, double x, Button button = Button::Right) {
  return {Kind::Press, {x, 0, ms}, button};
}
inline Input release(double ms, double x, Button button = Button::Right) {
  return {Kind::Release, {x, 0, ms}, button};
}
inline Input move(double ms, double x) { return {Kind::Move, {x, 0, ms}}; }
inline Input tick(double ms) { return {Kind::Tick, {0, 0, ms}}; }
inline Input escape(double ms) { return {Kind::Escape, {0, 0, ms}}; }

// The button events that the application gets from a step.
inline std::vector<Input> delivered(const Input& input, const Step& step) {
  std::vector<Input> events = step.replays;
  const bool isButton = input.kind == Kind::Press || input.kind == Kind::Release;
  if (isButton && step.verdict == Verdict::Pass) events.push_back(input);
  return events;
}

}  // namespace flickmux
