#include "core/legs.h"

#include <algorithm>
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

}  // namespace flickmux
