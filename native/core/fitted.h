#pragma once

// Written by bench/recognition/fit/main.ts. Run that again after changing a feature.

#include "core/evidence.h"

namespace flickmux {

// clang-format off
inline constexpr Model kRecordedModel{
    -2.407F,
    {-4.312F, -3.322F, 1.923F, 3.723F, 0.635F, 0.212F,
     0.639F, 0.000F, 0.000F, 0.000F, 0.000F, 0.000F}};

inline constexpr Model kSwipeModel{
    8.048F,
    {-20.626F, 0.000F, -37.060F, -10.452F, -9.957F, -34.294F,
     0.000F, -0.173F, -0.173F, -40.644F, -91.186F, -41.041F}};

inline constexpr Model kLegsModel{
    7.683F,
    {-14.961F, -42.698F, 0.000F, 0.000F, -48.902F, -19.259F,
     -17.312F, -6.300F, -1.290F, 0.000F, 0.000F, 0.000F}};

inline constexpr Model kCircleModel{
    15.394F,
    {-16.258F, -26.224F, -2.989F, -29.243F, -25.325F, -2.117F,
     -13.740F, -15.947F, -13.541F, -15.255F, -34.091F, 0.000F}};
// clang-format on

}  // namespace flickmux
