# Cross-builds for macOS on Apple silicon with zig (conda-forge: zig), which brings libc and libc++
# and none of Apple's frameworks.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)

find_program(ZIG zig REQUIRED)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG)
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target aarch64-macos.11.0)
# GNU ar cannot index Mach-O objects.
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_APPEND "\"${ZIG}\" ar qs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# CMake insists on this tool, which only `cmake --install` would run.
set(CMAKE_INSTALL_NAME_TOOL install_name_tool)
# Node supplies N-API when it loads the addon. No strip program here reads Mach-O, so the linker strips.
add_link_options("SHELL:-undefined dynamic_lookup" -s)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
