# Clients of a user's own, on a machine with none of the server's libraries. SAMPLES has the bodies of
# the programs in docs/client-library.md.
cmake_minimum_required(VERSION 4.4)
project(clients C CXX)
foreach(package box2d spdlog SQLite3 fmt)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()
find_package(statecraft 0.1 REQUIRED COMPONENTS c client)

foreach(source ${SAMPLES}/cpp_sample.cpp ${SAMPLES}/c_sample.c slow_lookup.c)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
endforeach()
target_link_libraries(cpp_sample PRIVATE statecraft::client)
target_link_libraries(c_sample PRIVATE statecraft::c)
target_link_libraries(slow_lookup PRIVATE statecraft::c)
