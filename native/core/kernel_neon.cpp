#include "core/kernel.h"

#ifdef FLICKMUX_NEON

#include <arm_neon.h>

#include "core/kernel_body.h"

namespace flickmux {
namespace {

struct Lanes {
  float32x4_t low;
  float32x4_t high;

  static Lanes all(float value) { return {vdupq_n_f32(value), vdupq_n_f32(value)}; }
  static Lanes load(const PerLane<float>& from) {
    return {vld1q_f32(from.data()), vld1q_f32(from.data() + 4)};
  }
  void store(PerLane<float>& to) const {
    vst1q_f32(to.data(), low);
    vst1q_f32(to.data() + 4, high);
  }

  Lanes operator+(Lanes b) const { return {vaddq_f32(low, b.low), vaddq_f32(high, b.high)}; }
  Lanes operator-(Lanes b) const { return {vsubq_f32(low, b.low), vsubq_f32(high, b.high)}; }
  Lanes operator*(Lanes b) const { return {vmulq_f32(low, b.low), vmulq_f32(high, b.high)}; }
  static Lanes lesser(Lanes a, Lanes b) {
    return {vminq_f32(a.low, b.low), vminq_f32(a.high, b.high)};
  }
  static Lanes greater(Lanes a, Lanes b) {
    return {vmaxq_f32(a.low, b.low), vmaxq_f32(a.high, b.high)};
  }

  Lanes keyed(const PerLane<std::uint32_t>& indexes) const {
    const uint32x4_t mask = vdupq_n_u32(kIndexMask);
    return {vbslq_f32(mask, vreinterpretq_f32_u32(vld1q_u32(indexes.data())), low),
            vbslq_f32(mask, vreinterpretq_f32_u32(vld1q_u32(indexes.data() + 4)), high)};
  }

  static void transpose(const Batch& shapes, int offset, PerLane<float>* channels) {
    for (int lane = 0; lane < kLanes; lane += 4) {
      const float32x4_t a = vld1q_f32(&shapes[lane]->values[offset]);
      const float32x4_t b = vld1q_f32(&shapes[lane + 1]->values[offset]);
      const float32x4_t c = vld1q_f32(&shapes[lane + 2]->values[offset]);
      const float32x4_t d = vld1q_f32(&shapes[lane + 3]->values[offset]);
      const float32x4_t positionsAc = vzip1q_f32(a, c);
      const float32x4_t positionsBd = vzip1q_f32(b, d);
      const float32x4_t directionsAc = vzip2q_f32(a, c);
      const float32x4_t directionsBd = vzip2q_f32(b, d);
      vst1q_f32(&channels[0][lane], vzip1q_f32(positionsAc, positionsBd));
      vst1q_f32(&channels[1][lane], vzip2q_f32(positionsAc, positionsBd));
      vst1q_f32(&channels[2][lane], vzip1q_f32(directionsAc, directionsBd));
      vst1q_f32(&channels[3][lane], vzip2q_f32(directionsAc, directionsBd));
    }
  }
};

constexpr Kernel kNeon{"neon", scanSketches<Lanes>, warpShapes<Lanes>};

}  // namespace

const Kernel& fastestKernel() { return kNeon; }

}  // namespace flickmux

#endif
