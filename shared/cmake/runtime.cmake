# GCC 16's C++ runtime is newer than Debian's, so what is built here brings its own.
#
# The programs load a copy from ../lib/statecraft, which then serves Debian's C++ libraries too: they
# pass streams and exceptions, so a process must have only one. The C library is loaded into a program
# that has already chosen its runtime, so it links a hidden one.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT STATECRAFT_SOURCES)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
    OUTPUT_VARIABLE statecraft_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${statecraft_runtime} statecraft_runtime)
  foreach(component server client)
    set(folder ${PROJECT_BINARY_DIR}/lib/statecraft/${component})
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${statecraft_runtime} ${folder}/libstdc++.so.6 SYMBOLIC)
  endforeach()
  set(CMAKE_BUILD_RPATH $ORIGIN/../lib/statecraft/server)
  # std::format calls arithmetic helpers that an older libgcc_s lacks, so those are linked in.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lgcc")
endif()

function(statecraft_hide_runtime library)
  if(statecraft_runtime)
    set_target_properties(${library} PROPERTIES SKIP_BUILD_RPATH ON)
    target_link_options(${library} PRIVATE -static-libstdc++ LINKER:--gc-sections)
  endif()
endfunction()

# Installs programs with a copy of their component's own, so that each package stands alone.
function(statecraft_install_programs component)
  install(TARGETS ${ARGN} COMPONENT ${component})
  if(NOT statecraft_runtime)
    return()
  endif()
  set(folder lib/statecraft/${component})
  # The same path as built, or CMake would pad that one with empty entries, which mean the working folder.
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN/../${folder} BUILD_WITH_INSTALL_RPATH ON)
  install(FILES ${statecraft_runtime} DESTINATION ${folder} RENAME libstdc++.so.6 COMPONENT ${component})
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runtime-notice.txt DESTINATION ${folder} RENAME NOTICE
    COMPONENT ${component})
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_STRIP}\" --strip-unneeded
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/libstdc++.so.6\")" COMPONENT ${component})
endfunction()
