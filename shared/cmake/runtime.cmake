# GCC 16's C++ runtime is newer than Debian's, so what is built here brings its own.
#
# The programs load a copy from ../lib/statecraft, which then serves Debian's C++ libraries too: they
# pass streams and exceptions, so a process must have only one. The C library is loaded into a program
# that has already chosen its runtime, so it links a hidden one.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
    OUTPUT_VARIABLE statecraft_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${statecraft_runtime} statecraft_runtime)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/statecraft)
  file(CREATE_LINK ${statecraft_runtime} ${PROJECT_BINARY_DIR}/lib/statecraft/libstdc++.so.6 SYMBOLIC)
  set(CMAKE_BUILD_RPATH $ORIGIN/../lib/statecraft)
endif()

function(statecraft_hide_runtime library)
  if(statecraft_runtime)
    target_link_options(${library} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  endif()
endfunction()

# Installs programs with a copy of their component's own, so that each package stands alone.
function(statecraft_install_programs component)
  install(TARGETS ${ARGN} COMPONENT ${component})
  if(NOT statecraft_runtime)
    return()
  endif()
  set(folder lib/statecraft/${component})
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN/../${folder})
  install(FILES ${statecraft_runtime} DESTINATION ${folder} RENAME libstdc++.so.6 COMPONENT ${component})
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runtime-notice.txt DESTINATION ${folder} RENAME NOTICE
    COMPONENT ${component})
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_STRIP}\" --strip-unneeded
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/libstdc++.so.6\")" COMPONENT ${component})
endfunction()
