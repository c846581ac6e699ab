# Every SIMD path must give the same answers, so no compiler may fuse a multiply with an add.
# MSVC does not unless asked.
if(NOT MSVC)
  target_compile_options(core PRIVATE -ffp-contract=off -fno-math-errno)
endif()

# GCC for Windows spills AVX registers to a stack that it does not align for them (GCC bug 54412).
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
