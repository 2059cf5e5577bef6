# A project of a user's own. It takes an installed Statecraft or, failing that, fetches one.
cmake_minimum_required(VERSION 3.25)
project(example CXX)

include(FetchContent)
FetchContent_Declare(statecraft GIT_REPOSITORY ${STATECRAFT_URL} GIT_TAG main FIND_PACKAGE_ARGS 0.1)
FetchContent_MakeAvailable(statecraft)

add_executable(my-server server.cpp)
target_link_libraries(my-server PRIVATE statecraft::server)

add_executable(my-client client.cpp)
target_link_libraries(my-client PRIVATE statecraft::client)
