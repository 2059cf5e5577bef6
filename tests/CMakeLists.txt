find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

statecraft_program(statecraft-example-server SOURCES example/server.cpp PRIVATE statecraft::server)
statecraft_program(statecraft-extension SOURCES installed/extension.cpp PRIVATE statecraft::server)
statecraft_program(statecraft-example-client SOURCES example/client.cpp PRIVATE statecraft::client)

statecraft_module(support PUBLIC actions admin fleet load native replay udp
  PRIVATE PkgConfig::httplib GTest::gtest nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_link_libraries(statecraft_support PRIVATE rapidcheck)
target_compile_definitions(statecraft_support PRIVATE STATECRAFT_SOURCE="${PROJECT_SOURCE_DIR}")

add_subdirectory(fuzz)
if(STATECRAFT_FUZZ)
  return()
endif()

statecraft_module(browser COLD PUBLIC support nlohmann_json::nlohmann_json)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
statecraft_program(statecraft-tests
  SOURCES ${tests}
  PRIVATE statecraft_browser statecraft_program statecraft_token statecraft_viewer statecraft-c statecraft::asio PkgConfig::httplib
          PkgConfig::sodium GTest::gmock GTest::gtest_main
          rapidcheck nlohmann_json::nlohmann_json ZLIB::ZLIB)
# One unit for each folder.
set_target_properties(statecraft-tests PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${tests})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
# Optimising the assertions doubles the build time, and the tests spend theirs in the product.
target_compile_options(statecraft-tests PRIVATE -O0)
add_dependencies(statecraft-tests
  statecraft-client statecraft-example-server statecraft-load statecraft-pinned-run statecraft-server)
# A server admits only the players that it has processor time for, so tests that need hundreds run alone.
set(crowded ThreeServers.*Hundred*)
gtest_discover_tests(statecraft-tests DISCOVERY_MODE PRE_TEST TEST_FILTER -${crowded} PROPERTIES TIMEOUT 300)
gtest_discover_tests(statecraft-tests DISCOVERY_MODE PRE_TEST TEST_FILTER ${crowded}
  PROPERTIES TIMEOUT 300 RUN_SERIAL ON)

add_test(NAME Tutorial.ItsCommandsAndFilesWork
  COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_tutorial.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_test(NAME Architecture.ModulesDependOneWayAndOnlyAsDeclared
  COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/docs/check_architecture.py)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*_bench.cpp)
statecraft_program(statecraft-bench
  SOURCES ${benchmarks}
  PRIVATE statecraft_browser statecraft-c benchmark::benchmark_main)
add_dependencies(statecraft-bench statecraft-server)
# Google Benchmark's macros use __COUNTER__.
target_compile_options(statecraft-bench PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)

# What `./dev bench` times Statecraft against.
if(NOT STATECRAFT_SANITIZE)
  statecraft_program(floor SOURCES bench/floor.cpp PRIVATE PkgConfig::sodium)
  add_subdirectory(bench/peers/enet)
  add_test(NAME Installed.HostsAGameAndBuildsTheExamples
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed/try-installed ${PROJECT_BINARY_DIR})
endif()
