#include "core/kernel.h"

#ifdef FLICKMUX_AVX2

#include <immintrin.h>
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

// Only what stands between these pragmas is built for AVX2. A flag for the whole file would also
// reach the inline functions of shared headers, and the linker may pick that copy for everyone.
// MSVC takes the intrinsics as they are.
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "core/kernel_body.h"

namespace flickmux {
namespace {

struct Lanes {
  __m256 values;

  static Lanes all(float value) { return {_mm256_set1_ps(value)}; }
  static Lanes load(const PerLane<float>& from) { return {_mm256_load_ps(from.data())}; }
  void store(PerLane<float>& to) const { _mm256_store_ps(to.data(), values); }

  Lanes operator+(Lanes other) const { return {_mm256_add_ps(values, other.values)}; }
  Lanes operator-(Lanes other) const { return {_mm256_sub_ps(values, other.values)}; }
  Lanes operator*(Lanes other) const { return {_mm256_mul_ps(values, other.values)}; }
  static Lanes lesser(Lanes a, Lanes b) { return {_mm256_min_ps(a.values, b.values)}; }
  static Lanes greater(Lanes a, Lanes b) { return {_mm256_max_ps(a.values, b.values)}; }

  Lanes keyed(const PerLane<std::uint32_t>& indexes) const {
    const __m256i low = _mm256_load_si256(reinterpret_cast<const __m256i*>(indexes.data()));
    const __m256i high =
        _mm256_andnot_si256(_mm256_set1_epi32(kIndexMask), _mm256_castps_si256(values));
    return {_mm256_castsi256_ps(_mm256_or_si256(high, low))};
  }

  static __m256 loadPair(const Batch& shapes, int lane, int offset) {
    const __m256 low = _mm256_castps128_ps256(_mm_loadu_ps(&shapes[lane]->values[offset]));
    return _mm256_insertf128_ps(low, _mm_loadu_ps(&shapes[lane + 4]->values[offset]), 1);
  }

  static void transpose(const Batch& shapes, int offset, PerLane<float>* channels) {
    const __m256 a = loadPair(shapes, 0, offset);
    const __m256 b = loadPair(shapes, 1, offset);
    const __m256 c = loadPair(shapes, 2, offset);
    const __m256 d = loadPair(shapes, 3, offset);
    const __m256 positionsAc = _mm256_unpacklo_ps(a, c);
    const __m256 positionsBd = _mm256_unpacklo_ps(b, d);
    const __m256 directionsAc = _mm256_unpackhi_ps(a, c);
    const __m256 directionsBd = _mm256_unpackhi_ps(b, d);
    Lanes{_mm256_unpacklo_ps(positionsAc, positionsBd)}.store(channels[0]);
    Lanes{_mm256_unpackhi_ps(positionsAc, positionsBd)}.store(channels[1]);
    Lanes{_mm256_unpacklo_ps(directionsAc, directionsBd)}.store(channels[2]);
    Lanes{_mm256_unpackhi_ps(directionsAc, directionsBd)}.store(channels[3]);
  }
};

constexpr Kernel kAvx2{"avx2", scanSketches<Lanes>, warpShapes<Lanes>};

}  // namespace
}  // namespace flickmux

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif

namespace flickmux {
namespace {

// Asked by hand, because __builtin_cpu_supports needs a runtime symbol that some cross
// toolchains do not supply.
std::array<unsigned, 4> identify(int leaf) {
  std::array<unsigned, 4> registers{};
#ifdef _MSC_VER
  __cpuidex(reinterpret_cast<int*>(registers.data()), leaf, 0);
#else
  __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
#endif
  return registers;
}

// The registers that the system saves when it switches threads.
unsigned savedRegisters() {
#ifdef _MSC_VER
  return static_cast<unsigned>(_xgetbv(0));
#else
  unsigned saved = 0;
  __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return saved;
#endif
}

bool hasAvx2() {
  constexpr unsigned kOsxsaveAndAvx = (1U << 27) | (1U << 28);
  constexpr unsigned kXmmAndYmm = 6;
  constexpr unsigned kAvx2Bit = 1U << 5;
  return (identify(1)[2] & kOsxsaveAndAvx) == kOsxsaveAndAvx &&
         (savedRegisters() & kXmmAndYmm) == kXmmAndYmm && (identify(7)[1] & kAvx2Bit) != 0;
}

}  // namespace

const Kernel& fastestKernel() {
  static const Kernel& fastest = hasAvx2() ? kAvx2 : portableKernel();
  return fastest;
}

}  // namespace flickmux

#endif
