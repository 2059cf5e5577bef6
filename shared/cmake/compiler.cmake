# The compiler that is needed, and the options that all of the project's code is compiled with.

# The cross compilers that build the client are a release behind.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR
    "Statecraft needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The C API is a shared library made of these modules, and exports nothing else.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Most of a file's time goes on the headers and templates that its neighbours use too.
set(CMAKE_UNITY_BUILD ${STATECRAFT_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Or the units name their files by absolute paths, and checkouts share nothing through ccache.
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)

add_library(statecraft_options INTERFACE)
target_compile_features(statecraft_options INTERFACE cxx_std_23)
target_include_directories(statecraft_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# Fused multiply-adds would make a room's results depend on the processor.
target_compile_options(statecraft_options INTERFACE "$<IF:$<CXX_COMPILER_ID:MSVC>,/utf-8,-ffp-contract=off;-fno-math-errno>")
if(WIN32)
  # Windows 10.
  target_compile_definitions(statecraft_options INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX=1)
endif()
if(STATECRAFT_SANITIZE)
  target_compile_options(statecraft_options INTERFACE
    -fsanitize=${STATECRAFT_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  if(STATECRAFT_SANITIZE STREQUAL thread)
    # Asio uses fences, which ThreadSanitizer does not model.
    target_compile_options(statecraft_options INTERFACE -Wno-tsan)
  endif()
  target_link_options(statecraft_options INTERFACE -fsanitize=${STATECRAFT_SANITIZE})
endif()
