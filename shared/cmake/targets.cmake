# The three sorts of target that the project is made of.

# All that must be generated before every file can be parsed.
add_custom_target(statecraft_generated)

function(statecraft_warnings target)
  if(MSVC)
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    # In a unity build GCC takes each source for a header, where that would be a fault.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# The static library statecraft_NAME, from the folder NAME but for a main.cpp. PUBLIC lists what its
# headers need and PRIVATE what its sources need: modules by their names, and other targets. A COLD module
# is off the path of steps and packets, so it is optimised less and compiles in half the time.
function(statecraft_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg COLD "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_PUBLIC PREPEND statecraft_ REGEX "^[a-z_]+$")
  list(TRANSFORM arg_PRIVATE PREPEND statecraft_ REGEX "^[a-z_]+$")
  add_library(statecraft_${name} STATIC ${sources})
  target_link_libraries(statecraft_${name}
    PUBLIC statecraft_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  statecraft_warnings(statecraft_${name})
  if(arg_COLD AND NOT MSVC)
    target_compile_options(statecraft_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# The library statecraft::NAME that users link: <statecraft/NAME.h>, over a module. The further arguments
# are all the headers that it may bring in. Users get copies under statecraft/detail, so that neither the
# project's folders nor its other headers are on their include path.
function(statecraft_interface name module)
  set(folder ${PROJECT_BINARY_DIR}/include)
  set(front ${name}/include/statecraft/${name}.h)
  foreach(header ${front} ${ARGN})
    set(copy ${folder}/statecraft/detail/${header})
    if(header STREQUAL front)
      set(copy ${folder}/statecraft/${name}.h)
    endif()
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(REGEX REPLACE "#include \"([^\"]+)\"" "#include <statecraft/detail/\\1>" text "${text}")
    file(CONFIGURE OUTPUT ${copy} CONTENT "@text@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
    list(APPEND copies ${copy})
  endforeach()
  add_library(statecraft_${name} INTERFACE)
  add_library(statecraft::${name} ALIAS statecraft_${name})
  target_sources(statecraft_${name} INTERFACE FILE_SET HEADERS BASE_DIRS ${folder} FILES ${copies})
  target_compile_features(statecraft_${name} INTERFACE cxx_std_23)
  target_link_libraries(statecraft_${name} INTERFACE $<LINK_ONLY:statecraft_${module}>)
endfunction()

function(statecraft_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE statecraft_options ${arg_PRIVATE})
  statecraft_warnings(${name})
endfunction()
