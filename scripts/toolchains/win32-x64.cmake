# Cross-builds for 64-bit Windows with MinGW (Debian: g++-mingw-w64-x86-64-posix):
#   npx cmake-js compile -O build/win32-x64 --CDCMAKE_TOOLCHAIN_FILE=$PWD/scripts/toolchains/win32-x64.cmake
# The addon is then build/win32-x64/Release/flickmux.node.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# Debian's default flavour has no std::thread, and other distributions have only the one that does.
find_program(CMAKE_CXX_COMPILER NAMES x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++ REQUIRED)
find_program(CMAKE_DLLTOOL x86_64-w64-mingw32-dlltool REQUIRED)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
