#pragma once

#include <array>
#include <cstddef>

#include "core/sampler.h"
#include "core/stroke.h"

namespace flickmux {

inline constexpr int kSegments = 32;

struct Vec {
  float x;
  float y;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
inline Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }
inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline float norm(Vec a) { return std::sqrt(dot(a, a)); }

// A stroke without its size, place and timing: points at equal steps along a path of length 1.
using Outline = std::array<Vec, kSegments + 1>;

// Samples the stroke and resamples it. False when it does not move. Does not allocate.
bool traceOutline(Stroke stroke, Sampling sampling, Outline& outline);

}  // namespace flickmux
