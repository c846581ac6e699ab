# Adds the windows back end to `hook`, and the trail, the hint, keys and pasting to `output`.

file(GLOB windows_sources CONFIGURE_DEPENDS native/backends/windows/*.cpp)
target_sources(hook PRIVATE ${windows_sources})
target_link_libraries(hook PRIVATE user32 advapi32 shcore)

file(GLOB windows_output_sources CONFIGURE_DEPENDS native/backends/windows/output/*.cpp)
target_sources(output PRIVATE ${windows_output_sources})
target_link_libraries(output PRIVATE hook gdi32 dwmapi)

# Per-monitor DPI for a single thread came with Windows 10, which Node needs anyway.
foreach(target hook output)
  target_compile_definitions(${target} PRIVATE WINVER=0x0A00 _WIN32_WINNT=0x0A00 UNICODE NOMINMAX
                                               WIN32_LEAN_AND_MEAN)
endforeach()
