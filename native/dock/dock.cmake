# The program that docks windows on X11. It lies beside the addon, and is found by it.
file(GLOB dock_sources CONFIGURE_DEPENDS native/dock/*.cpp)
add_executable(flickmux_dock ${dock_sources})
target_include_directories(flickmux_dock PRIVATE native)
target_link_libraries(flickmux_dock PRIVATE xcb_client)
set_target_properties(flickmux_dock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/$<CONFIG>)
