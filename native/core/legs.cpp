#include "core/legs.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>

#include "core/validation.h"

namespace flickmux {
namespace {

Vec parseDirection(std::string_view word) {
  if (word == "right") return {1, 0};
  if (word == "down") return {0, 1};
  if (word == "left") return {-1, 0};
  if (word == "up") return {0, -1};
  throw std::invalid_argument(
      R"(directions are the words up, down, left and right joined by "-", such as "down-left")");
}

// Leg n runs from point corners[n] to point corners[n + 1]. What lies outside is a hook.
using Corners = std::array<int, kMaxLegs + 1>;

// Finds the corners that make the most headway along the legs' directions.
Corners findCorners(const Outline& outline, const Legs& legs) {
  // An end segment that makes less headway than this is left to the hook.
  constexpr float kToll = 0.3F / kSegments;
  // headway[i] is the most that the legs so far can make, if the latest ends at point i.
  std::array<float, kSegments + 1> headway{};
  std::array<std::array<int, kSegments + 1>, kMaxLegs> starts;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    float bestLead = 0;
    int bestStart = 0;
    for (int i = 0; i <= kSegments; ++i) {
      const float reach = dot(outline[i], legs[leg]) - kToll * static_cast<float>(i);
      if (i == 0 || headway[i] - reach > bestLead) {
        bestLead = headway[i] - reach;
        bestStart = i;
      }
      headway[i] = bestLead + reach;
      starts[leg][i] = bestStart;
    }
  }
  Corners corners{};
  corners[legs.size()] = static_cast<int>(std::ranges::max_element(headway) - headway.begin());
  for (std::size_t leg = legs.size(); leg > 0; --leg) {
    corners[leg - 1] = starts[leg - 1][corners[leg]];
  }
  return corners;
}

// How far the points from first to last stray to either side of a line.
float widthOf(const Outline& outline, int first, int last, Vec heading) {
  float least = cross(heading, outline[first]);
  float most = least;
  for (int i = first + 1; i <= last; ++i) {
    least = std::min(least, cross(heading, outline[i]));
    most = std::max(most, cross(heading, outline[i]));
  }
  return most - least;
}

float square(float value) { return value * value; }

}  // namespace

Legs parseLegs(std::string_view directions) {
  Legs legs;
  for (std::size_t start = 0; start <= directions.size();) {
    const std::size_t end = std::min(directions.find('-', start), directions.size());
    const Vec leg = parseDirection(directions.substr(start, end - start));
    if (!legs.empty() && dot(leg, legs.back()) > 0) {
      throw std::invalid_argument("a direction twice in a row is one leg; write it once");
    }
    if (legs.size() == kMaxLegs) {
      throw std::invalid_argument("a gesture has at most " + std::to_string(kMaxLegs) +
                                  " directions; record a longer one instead");
    }
    legs.push_back(leg);
    start = end + 1;
  }
  return legs;
}

Evidence legsEvidence(const Outline& outline, const Legs& legs, float toleranceDeg) {
  constexpr float kTiny = 1e-3F;
  const Corners corners = findCorners(outline, legs);
  const int first = corners[0];
  const int last = corners[legs.size()];
  const auto count = static_cast<float>(legs.size());

  float chords = kTiny;
  float shortest = 1;
  float widest = 0;
  float hookWidth = 0;
  float worstLean = 0;
  float meanTilt = 0;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const Vec chord = outline[corners[leg + 1]] - outline[corners[leg]];
    const float length = norm(chord);
    const Vec heading = length > kTiny ? chord * (1 / length) : legs[leg] * -1;
    const float tilt = std::atan2(cross(legs[leg], heading), dot(legs[leg], heading)) * 180 /
                       std::numbers::pi_v<float> / toleranceDeg;
    chords += length;
    shortest = std::min(shortest, length);
    widest = std::max(widest, widthOf(outline, corners[leg], corners[leg + 1], heading));
    worstLean = std::max(worstLean, std::abs(tilt));
    meanTilt += tilt / count;
    if (leg == 0) hookWidth += widthOf(outline, 0, first, heading);
    if (leg + 1 == legs.size()) hookWidth += widthOf(outline, last, kSegments, heading);
  }

  // Widths and hooks are measured in legs, so that they mean the same for any number of legs.
  const float meanLeg = chords / count;
  const float bow = widest / meanLeg;
  const float flare = hookWidth / meanLeg;
  const float hook = static_cast<float>(std::max(first, kSegments - last)) / kSegments / meanLeg;
  const float detour = std::max(0.0F, static_cast<float>(last - first) / kSegments / chords - 1);
  const float stunting = std::max(0.0F, 0.6F - shortest / meanLeg);
  // A swipe that is nine tenths straight is forgiven much. One that is less so, because of its
  // hooks, must be a thin and level line apart from them. This goes from 0 to 1 between the two.
  const float crookedness = 1 - (legs.size() == 1 ? norm(outline[kSegments]) : chords);
  const float astray = std::clamp((crookedness - 0.075F) / 0.03F, 0.0F, 1.0F);

  // Corners are drawn less squarely than swipes, so their legs may lean a little farther.
  const float leanLimit = legs.size() == 1 ? 1.001F : std::min(1.3F, 45 / toleranceDeg);
  return {
      .features = {bow, square(bow), flare, square(hook), detour, stunting, square(worstLean),
                   square(meanTilt), astray, astray * worstLean, astray * bow, astray * flare},
      .ruledOut = worstLean > leanLimit || shortest < 0.25F * meanLeg || hook > 0.5F,
  };
}

}  // namespace flickmux
