cmake_minimum_required(VERSION 3.25)
project(statecraft VERSION 0.1.0 LANGUAGES CXX)

option(STATECRAFT_VIEWER "Build statecraft-client, which needs SDL2 and Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
option(STATECRAFT_TESTS "Build the tests and benchmarks" OFF)
option(STATECRAFT_FUZZ "With the tests, build only the fuzz targets, which need Clang" OFF)
option(STATECRAFT_WERROR "Treat compiler warnings as errors" OFF)
set(STATECRAFT_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The C API is a shared library made of these modules, and exports nothing else.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(shared/cmake/dependencies.cmake)

add_library(statecraft_options INTERFACE)
target_compile_features(statecraft_options INTERFACE cxx_std_20)
target_include_directories(statecraft_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/statecraft/detail>)
# Fused multiply-adds would make a room's results depend on the processor.
target_compile_options(statecraft_options INTERFACE -ffp-contract=off -fno-math-errno)
if(STATECRAFT_SANITIZE)
  target_compile_options(statecraft_options INTERFACE
    -fsanitize=${STATECRAFT_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  if(STATECRAFT_SANITIZE STREQUAL thread)
    target_compile_options(statecraft_options INTERFACE -Wno-tsan)
  endif()
  target_link_options(statecraft_options INTERFACE -fsanitize=${STATECRAFT_SANITIZE})
endif()

function(statecraft_warnings target)
  # GCC 12 reports overlaps that do not exist in std::string's operator+, hence -Wno-restrict.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${STATECRAFT_WERROR}>:-Werror>)
endfunction()

# The library statecraft::NAME. PUBLIC lists what its headers need, PRIVATE what its sources need.
function(statecraft_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(statecraft_${name} STATIC ${arg_SOURCES})
  add_library(statecraft::${name} ALIAS statecraft_${name})
  target_link_libraries(statecraft_${name}
    PUBLIC statecraft_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  statecraft_warnings(statecraft_${name})
endfunction()

# The library statecraft::NAME that users link: the header <statecraft/NAME.h>, over a module.
function(statecraft_interface name module)
  add_library(statecraft_${name} INTERFACE)
  add_library(statecraft::${name} ALIAS statecraft_${name})
  target_include_directories(statecraft_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(statecraft_${name} INTERFACE ${module})
endfunction()

function(statecraft_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE statecraft_options ${arg_PRIVATE})
  statecraft_warnings(${name})
endfunction()

add_subdirectory(proto)
add_subdirectory(shared)
add_subdirectory(server)
add_subdirectory(client)
if(PROJECT_IS_TOP_LEVEL)
  include(shared/cmake/install.cmake)
  include(shared/cmake/packages.cmake)
endif()
if(STATECRAFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
