statecraft_module(core FOLDER core
  PUBLIC statecraft::lookup statecraft::net statecraft::script PRIVATE statecraft::asio ZLIB::ZLIB)

statecraft_interface(client statecraft::core)

add_library(statecraft-c SHARED bindings/c_poses.cpp bindings/c_room.cpp bindings/statecraft.cpp)
set_target_properties(statecraft-c PROPERTIES OUTPUT_NAME statecraft)
target_link_libraries(statecraft-c PRIVATE statecraft::core)
statecraft_hide_runtime(statecraft-c)
statecraft_warnings(statecraft-c)

statecraft_module(load FOLDER load
  PUBLIC statecraft::core
  PRIVATE statecraft::data statecraft::program nlohmann_json::nlohmann_json Threads::Threads)

statecraft_program(statecraft-load
  SOURCES load/main.cpp
  PRIVATE statecraft::load statecraft::program)

if(STATECRAFT_VIEWER)
  pkg_check_modules(graphics REQUIRED IMPORTED_TARGET sdl2 SDL2_image imgui)

  statecraft_module(session FOLDER session
  PUBLIC statecraft::core)

  statecraft_module(viewer FOLDER viewer
  PUBLIC statecraft::session PkgConfig::graphics PRIVATE statecraft::program)

  statecraft_program(statecraft-client
    SOURCES app/main.cpp
    PRIVATE statecraft::viewer statecraft::program)
endif()
