# A DLL cannot leave symbols open, so the addon links to an import library of node.exe's N-API.

if(MSVC)
  # cmake-js names node.lib and supplies the delay-load hook, but leaves making the library to us.
  execute_process(COMMAND ${CMAKE_AR} /nologo /def:${CMAKE_JS_NODELIB_DEF}
                          /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS}
                  COMMAND_ERROR_IS_FATAL ANY)
  target_link_libraries(flickmux PRIVATE delayimp)
  return()
endif()

# Not delay-loaded, as with MSVC: the stubs of dlltool 2.40 do not save floating-point arguments.
# So this build loads only into a program that is called node.exe.
find_file(NODE_API_EXPORTS node_api.def PATHS ${CMAKE_JS_INC} PATH_SUFFIXES ../def
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(node_library ${CMAKE_BINARY_DIR}/libnode.a)
execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${NODE_API_EXPORTS} -l ${node_library}
                COMMAND_ERROR_IS_FATAL ANY)
target_link_libraries(flickmux PRIVATE ${node_library})
# A user's machine has none of MinGW's run-time DLLs.
target_link_options(flickmux PRIVATE -static)
if(CMAKE_CROSSCOMPILING)
  set_target_properties(flickmux PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/$<CONFIG>)
endif()
