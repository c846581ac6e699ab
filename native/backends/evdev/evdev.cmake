# Adds the evdev back end to `hook`. It needs only the kernel's headers.
file(GLOB evdev_sources CONFIGURE_DEPENDS native/backends/evdev/*.cpp)
target_sources(hook PRIVATE ${evdev_sources})
target_compile_definitions(hook PUBLIC FLICKMUX_EVDEV)
