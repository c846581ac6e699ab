#pragma once

#include <xcb/xcb.h>

#include <array>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "core/input.h"

namespace flickmux::x11 {

// Where every stock XKB layout puts them.
inline constexpr std::array<std::pair<Modifiers, std::uint32_t>, 4> kModifierMasks{{
    {kCtrl, XCB_MOD_MASK_CONTROL},
    {kAlt, XCB_MOD_MASK_1},
    {kShift, XCB_MOD_MASK_SHIFT},
    {kSuper, XCB_MOD_MASK_4},
}};

inline Modifiers modifiersIn(std::uint32_t state) {
  Modifiers modifiers = 0;
  for (const auto& [modifier, mask] : kModifierMasks) {
    if ((state & mask) != 0) modifiers |= modifier;
  }
  return modifiers;
}

// A grab matches its state exactly, and CapsLock and NumLock (Mod2) are part of the state.
inline std::vector<std::uint32_t> statesFor(const std::set<Modifiers>& sets) {
  std::vector<std::uint32_t> states;
  for (const Modifiers modifiers : sets) {
    std::uint32_t state = 0;
    for (const auto& [modifier, mask] : kModifierMasks) {
      if ((modifiers & modifier) != 0) state |= mask;
    }
    states.insert(states.end(), {state, state | XCB_MOD_MASK_LOCK, state | XCB_MOD_MASK_2,
                                 state | XCB_MOD_MASK_LOCK | XCB_MOD_MASK_2});
  }
  return states;
}

}  // namespace flickmux::x11
