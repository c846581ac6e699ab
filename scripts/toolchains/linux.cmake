# Builds a prebuild that loads on glibc 2.28, with what linux.sh has fetched.
set(CMAKE_SYSTEM_NAME Linux)
if("$ENV{PREBUILD_ARCH}" STREQUAL "arm64")
  set(CMAKE_SYSTEM_PROCESSOR aarch64)
else()
  set(CMAKE_SYSTEM_PROCESSOR x86_64)
endif()

get_filename_component(tools ../../build/toolchains/linux-$ENV{PREBUILD_ARCH} ABSOLUTE
                       BASE_DIR ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_CXX_COMPILER ${tools}/gcc/bin/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

# The kernel's headers are Debian's. Those that come with the compiler are too old for the sandbox.
set(headers ${tools}/debian/usr/include)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${headers} ${headers}/${CMAKE_LIBRARY_ARCHITECTURE})

set(CMAKE_FIND_ROOT_PATH ${tools}/debian)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
