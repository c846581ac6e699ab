# Adds the x11 back end to `hook`, and builds the tool that tests and benchmarks drive Xvfb with.

find_path(XCB_INPUT_HEADERS xcb/xinput.h)
find_path(XCB_TEST_HEADERS xcb/xtest.h)
set(xcb_found TRUE)
set(xcb_libraries "")
# Static where the system has the archives, so that the addon loads on a machine with no X libraries.
foreach(name xcb-xinput xcb-xtest xcb Xau Xdmcp)
  find_library(LIBRARY_${name} NAMES lib${name}.a ${name})
  if(LIBRARY_${name})
    list(APPEND xcb_libraries ${LIBRARY_${name}})
  elseif(name MATCHES "^xcb")
    set(xcb_found FALSE)
  endif()
endforeach()

if(NOT (xcb_found AND XCB_INPUT_HEADERS AND XCB_TEST_HEADERS))
  message(WARNING "The xcb headers are missing, so flickmux is built without its x11 back end. "
                  "On Debian or Ubuntu, install libxcb-xinput-dev and libxcb-xtest0-dev, and rebuild.")
  return()
endif()

add_library(xcb_client INTERFACE)
target_include_directories(xcb_client SYSTEM INTERFACE ${XCB_INPUT_HEADERS} ${XCB_TEST_HEADERS})
target_link_libraries(xcb_client INTERFACE ${xcb_libraries})
# Kept private, or they would mix with the shared libxcb that uiohook-napi loads.
# Not in a program, where it would also hide a sanitizer's malloc.
set(is_addon $<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>)
target_link_options(xcb_client INTERFACE $<${is_addon}:LINKER:--exclude-libs,ALL>)

file(GLOB x11_sources CONFIGURE_DEPENDS native/backends/x11/*.cpp)
target_sources(hook PRIVATE ${x11_sources})
target_link_libraries(hook PRIVATE xcb_client)
target_compile_definitions(hook PUBLIC FLICKMUX_X11)

add_executable(flickmux_desktop native/tools/desktop.cpp)
target_include_directories(flickmux_desktop PRIVATE native)
target_link_libraries(flickmux_desktop PRIVATE xcb_client)
