cmake_minimum_required(VERSION 3.20)
project(flickmux LANGUAGES CXX)

option(FLICKMUX_TESTS "Build the C++ tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT MSVC)
  add_compile_options(-Wall -Wextra)
endif()

# Dependencies point one way: addon -> hook -> core.
file(GLOB core_sources CONFIGURE_DEPENDS native/core/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC native)

if(CMAKE_JS_VERSION)
  file(GLOB addon_sources CONFIGURE_DEPENDS native/addon/*.cpp)
  add_library(flickmux SHARED ${addon_sources} ${CMAKE_JS_SRC})
  set_target_properties(flickmux PROPERTIES PREFIX "" SUFFIX ".node")
  target_include_directories(flickmux SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_compile_definitions(flickmux PRIVATE NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL)
  target_link_libraries(flickmux PRIVATE core ${CMAKE_JS_LIB})
endif()

if(FLICKMUX_TESTS)
  find_package(doctest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS native/test/*.cpp)
  add_executable(core_tests ${test_sources})
  target_link_libraries(core_tests PRIVATE core doctest::doctest)
endif()
