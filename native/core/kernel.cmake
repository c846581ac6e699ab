# Each kernel compiles the same body, with its own idea of a lane.
file(GLOB kernel_sources native/core/kernel_*.cpp)
set_source_files_properties(${kernel_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Every SIMD path must give the same answers, so no compiler may fuse a multiply with an add.
# MSVC does not unless asked.
if(NOT MSVC)
  target_compile_options(core PRIVATE -ffp-contract=off -fno-math-errno)
endif()

# GCC for Windows spills AVX registers to a stack that it does not align for them (GCC bug 54412).
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
