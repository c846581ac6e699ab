# Built only by test/fuzz/run.mjs, which chooses the compiler and the sanitizers.

foreach(name capture recognizer)
  add_executable(fuzz_${name} ${name}_target.cpp)
  target_link_libraries(fuzz_${name} PRIVATE hook)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_library(fuzz_driver MODULE node_driver.cpp)
set_target_properties(fuzz_driver PROPERTIES PREFIX "" SUFFIX ".node")
target_include_directories(fuzz_driver SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(fuzz_driver PRIVATE NAPI_CPP_EXCEPTIONS)
# Without coverage, since the order in which its two threads run must not steer the fuzzer.
target_compile_options(fuzz_driver PRIVATE -fno-sanitize=all)
target_link_libraries(fuzz_driver PRIVATE ${LIBFUZZER_WITHOUT_MAIN} Threads::Threads)

add_executable(hook_race hook_race.cpp)
target_link_libraries(hook_race PRIVATE hook)
