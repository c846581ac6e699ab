# A module of its own, beside the addon: the service and the host need it, and never load the addon.
add_library(flickmux_heap MODULE native/addon/heap/heap.cpp)
set_target_properties(flickmux_heap PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY
                                                         ${CMAKE_BINARY_DIR}/$<CONFIG>)
target_include_directories(flickmux_heap SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(flickmux_heap PRIVATE NAPI_DISABLE_CPP_EXCEPTIONS)
