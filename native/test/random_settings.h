#pragma once

#include <functional>
#include <initializer_list>
#include <utility>

#include "core/settings.h"

namespace flickmux {

// Choices, made by a random generator or by a fuzzer's bytes.
class Dice {
 public:
  // `below` returns a number from 0 up to, and not including, its argument.
  explicit Dice(std::function<unsigned(unsigned)> below) : below_(std::move(below)) {}

  unsigned below(unsigned count) const { return below_(count); }
  // False on a zero, which is all that a fuzzer has once its bytes run out.
  bool oneIn(unsigned count) const { return below(count) == count - 1; }

  template <typename T>
  T among(std::initializer_list<T> values) const {
    return values.begin()[below(values.size())];
  }

 private:
  std::function<unsigned(unsigned)> below_;
};

// Mostly the defaults, and now and then an extreme.
inline Settings randomSettings(const Dice& dice) {
  Settings settings{.confirmMs = dice.oneIn(4) ? 0.0 : 200.0, .modifierSets = {0, kCtrl}};
  if (dice.oneIn(5)) settings.trigger = dice.among({Button::Middle, Button::Back});
  for (const Chord chord : {Chord::WheelUp, Chord::WheelDown, Chord::Rocker, Chord::DoubleClick}) {
    if (!dice.oneIn(3)) settings.chords.insert(chord);
  }
  for (double* amount :
       {&settings.startPx, &settings.minLengthPx, &settings.holdMs, &settings.doubleClickMs,
        &settings.sampling.intervalMs, &settings.sampling.minStepPx}) {
    if (dice.oneIn(16)) *amount = dice.among({0.0, 1e-300, 1e300});
  }
  return settings;
}

}  // namespace flickmux
