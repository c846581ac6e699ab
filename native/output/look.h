#pragma once

#include <cstdint>
#include <optional>

#include "output/font.h"
#include "output/geometry.h"
#include "output/paint.h"
#include "output/surface.h"

// How the trail and the hint look, on every OS. `scale` is 1 at 96 dpi.
namespace flickmux {

struct TrailLayer {
  std::uint32_t rgb;
  double radius;
};

// A white edge keeps the trail apart from dark or blue windows, and the core from light ones.
constexpr TrailLayer kTrailEdge{0xffffff, 3.5};
constexpr TrailLayer kTrailCore{0x2478f0, 2.4};

constexpr std::uint32_t kHintText = 0xffffff;
constexpr std::uint32_t kHintFill = 0x262a34;
constexpr std::uint32_t kHintAccent = 0x62a5ff;

// The strip in whose middle the hint sits: low on the monitor, or high when the pointer is near
// there. It stays at `current` while that is clear of the pointer.
Rect placeHint(const Rect& monitor, const Point& pointer, double scale,
               const std::optional<Rect>& current);

// A translucent pill as high as the strip. Text that is too wide for it ends in an ellipsis.
Image paintHint(const Hint& hint, Font& font, const Rect& strip, double scale);

}  // namespace flickmux
