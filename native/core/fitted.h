#pragma once

// Written by bench/recognition/fit/main.ts. Run that again after changing a feature.

#include "core/evidence.h"

namespace flickmux {

// clang-format off
inline constexpr Model kRecordedModel{
    -2.772F,
    {-4.323F, -3.342F, 1.958F, 3.706F, 0.683F, 1.066F,
     0.000F, 0.000F, 0.000F, 0.000F, 0.000F, 0.000F}};

inline constexpr Model kSwipeModel{
    7.412F,
    {-8.226F, 0.000F, -35.580F, -10.929F, -38.608F, 0.000F,
     -1.036F, -1.036F, -0.713F, -5.618F, -28.361F, -0.633F}};

inline constexpr Model kLegsModel{
    7.259F,
    {-13.181F, -47.337F, 0.000F, -46.179F, -20.019F, -16.912F,
     -6.857F, -0.211F, 0.000F, 0.000F, 0.000F, 0.000F}};

inline constexpr Model kCircleModel{
    15.771F,
    {-10.900F, -31.863F, -1.774F, -14.753F, -23.294F, -2.162F,
     -25.550F, -11.291F, -11.627F, -3.414F, -33.250F, 0.000F}};
// clang-format on

}  // namespace flickmux
