#include "core/alignment.h"

#include <algorithm>

namespace flickmux {

Alignment::Alignment(const Warping& warping, int lane) {
  std::size_t size = 0;
  for (int i = kSegments - 1, j = kSegments - 1; i >= 0; --i, --j) {
    pairs_[size++] = {i, j};
    const int k = Warping::column(i, j);
    if (warping.least[i][k][lane] == warping.diagonal[i][k][lane]) continue;
    // Cells outside the band or before the first segment were never written.
    const float left = k > 0 && j > 0 ? warping.diagonal[i][k - 1][lane] : kFar;
    const float above = i > 0 ? warping.diagonal[i - 1][k + 1][lane] : kFar;
    if (left <= above) {
      --j;
    } else {
      --i;
    }
    pairs_[size++] = {i, j};
  }
  size_ = size;
}

Difference compare(const Shape& stroke, const Shape& other, const Alignment& alignment) {
  // Sums for the least-squares linear map from the template's vectors to the errors.
  // Positions and directions go through the same map, so their channels are added at the end.
  using Sums = std::array<float, kChannels>;
  Sums errors{};
  Sums squares{};
  Sums products{};
  Sums straight{};
  Sums crossed{};
  float direction = 0;
  for (const auto [i, j] : alignment.pairs()) {
    Sums error;
    for (int c = 0; c < kChannels; ++c) {
      const float value = other.values[j * kChannels + c];
      const float partner = other.values[j * kChannels + (c ^ 1)];
      error[c] = stroke.values[i * kChannels + c] - value;
      errors[c] += error[c] * error[c];
      squares[c] += value * value;
      products[c] += value * partner;
      straight[c] += error[c] * value;
      crossed[c] += error[c] * partner;
    }
    direction += norm({error[2], error[3]});
  }
  const auto ofX = [](const Sums& sums) { return sums[0] + sums[2]; };
  const auto ofY = [](const Sums& sums) { return sums[1] + sums[3]; };

  // The ridge keeps a thin template from being stretched into anything at all.
  const auto count = static_cast<float>(alignment.pairs().size());
  const float ridge = 0.05F * count;
  const float xx = ofX(squares) + ridge;
  const float yy = ofY(squares) + ridge;
  const float xy = ofX(products);
  const auto explained = [&](float byX, float byY) {
    return (byX * byX * yy - 2 * byX * byY * xy + byY * byY * xx) / (xx * yy - xy * xy);
  };
  const float residual = ofX(errors) + ofY(errors) - explained(ofX(straight), ofX(crossed)) -
                         explained(ofY(crossed), ofY(straight));
  return {direction / count, std::max(residual, 0.0F) / count};
}

}  // namespace flickmux
