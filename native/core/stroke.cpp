#include "core/stroke.h"

namespace flickmux {

double pathLength(Stroke stroke) {
  double length = 0;
  for (std::size_t i = 1; i < stroke.size(); ++i) {
    length += distance(stroke[i - 1], stroke[i]);
  }
  return length;
}

}  // namespace flickmux
