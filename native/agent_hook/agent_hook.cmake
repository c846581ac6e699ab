# The program that agents run for each hook. It lies beside the addon, and is found by it.
add_executable(flickmux_hook native/agent_hook/main.cpp)
if(WIN32)
  target_sources(flickmux_hook PRIVATE native/agent_hook/named_pipe.cpp)
else()
  target_sources(flickmux_hook PRIVATE native/agent_hook/unix_socket.cpp)
endif()
target_include_directories(flickmux_hook PRIVATE native)
target_link_libraries(flickmux_hook PRIVATE Threads::Threads)
# A user's Windows may have neither compiler's run-time DLLs.
set_target_properties(flickmux_hook PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/$<CONFIG>
                                               MSVC_RUNTIME_LIBRARY MultiThreaded)
if(MINGW)
  target_link_options(flickmux_hook PRIVATE -static)
endif()
