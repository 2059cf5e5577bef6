statecraft_module(content FOLDER content
  PUBLIC statecraft::data
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)

statecraft_module(behaviour FOLDER behaviour
  PUBLIC statecraft::content statecraft::motion)

statecraft_module(physics FOLDER physics
  PUBLIC statecraft::motion PRIVATE box2d::box2d)

statecraft_module(world FOLDER world
  PUBLIC statecraft::behaviour statecraft::physics)

statecraft_module(replication FOLDER replication
  PUBLIC statecraft::world statecraft::net PRIVATE ZLIB::ZLIB)

statecraft_module(recording FOLDER recording
  PUBLIC statecraft::replication PRIVATE PkgConfig::zstd)

statecraft_module(host FOLDER host
  PUBLIC statecraft::recording
  PRIVATE statecraft::asio nlohmann_json::nlohmann_json spdlog::spdlog SQLite3::SQLite3 statecraft::token)

file(GLOB dashboard CONFIGURE_DEPENDS admin/dashboard/*)
add_custom_command(OUTPUT dashboard.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/admin/dashboard -DOUTPUT=dashboard.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/admin/embed.cmake
  DEPENDS ${dashboard} admin/embed.cmake)
add_custom_target(statecraft_dashboard DEPENDS dashboard.cpp)
add_dependencies(statecraft_generated statecraft_dashboard)
statecraft_module(admin FOLDER admin COLD SOURCES ${CMAKE_CURRENT_BINARY_DIR}/dashboard.cpp
  PUBLIC statecraft::host statecraft::lookup
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::hiredis PkgConfig::httplib PkgConfig::microhttpd
    PkgConfig::prometheus)
add_dependencies(statecraft_admin statecraft_dashboard)

statecraft_module(app FOLDER app COLD
  PUBLIC statecraft::admin
  PRIVATE statecraft::program statecraft::script statecraft::asio nlohmann_json::nlohmann_json)

statecraft_interface(server statecraft::app)
statecraft_program(statecraft-server SOURCES app/main.cpp PRIVATE statecraft::app)

# The programs look for the bundled games in ../share, from their own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/statecraft)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shared/games ${PROJECT_BINARY_DIR}/share/statecraft/games
     SYMBOLIC)
