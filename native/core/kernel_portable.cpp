#include <bit>
#include <functional>

#include "core/kernel.h"
#include "core/kernel_body.h"

namespace flickmux {
namespace {

struct Lanes {
  std::array<float, kLanes> values;

  template <typename Operation>
  static Lanes combine(const Lanes& a, const Lanes& b, Operation operation) {
    Lanes result;
    for (int lane = 0; lane < kLanes; ++lane) {
      result.values[lane] = operation(a.values[lane], b.values[lane]);
    }
    return result;
  }

  static Lanes all(float x) { return {{x, x, x, x, x, x, x, x}}; }
  static Lanes load(const PerLane<float>& from) { return {from}; }
  void store(PerLane<float>& to) const { to = {values}; }

  Lanes operator+(const Lanes& other) const { return combine(*this, other, std::plus{}); }
  Lanes operator-(const Lanes& other) const { return combine(*this, other, std::minus{}); }
  Lanes operator*(const Lanes& other) const { return combine(*this, other, std::multiplies{}); }

  static Lanes lesser(const Lanes& a, const Lanes& b) {
    return combine(a, b, [](float x, float y) { return x < y ? x : y; });
  }
  static Lanes greater(const Lanes& a, const Lanes& b) {
    return combine(a, b, [](float x, float y) { return x > y ? x : y; });
  }

  Lanes keyed(const PerLane<std::uint32_t>& indexes) const {
    Lanes result;
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto bits = std::bit_cast<std::uint32_t>(values[lane]);
      result.values[lane] = std::bit_cast<float>((bits & ~kIndexMask) | indexes[lane]);
    }
    return result;
  }

  static void transpose(const Batch& shapes, int offset, PerLane<float>* channels) {
    for (int channel = 0; channel < kChannels; ++channel) {
      for (int lane = 0; lane < kLanes; ++lane) {
        channels[channel][lane] = shapes[lane]->values[offset + channel];
      }
    }
  }
};

constexpr Kernel kPortable{"portable", scanSketches<Lanes>, warpShapes<Lanes>};

}  // namespace

const Kernel& portableKernel() { return kPortable; }

#if !defined(FLICKMUX_AVX2) && !defined(FLICKMUX_NEON)
const Kernel& fastestKernel() { return kPortable; }
#endif

}  // namespace flickmux
