statecraft_module(log COLD PUBLIC base PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
statecraft_module(content PUBLIC data_file motion
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)
statecraft_module(physics PUBLIC collision PRIVATE box2d::box2d)
statecraft_module(lua PUBLIC data_file PkgConfig::lua)
statecraft_module(game PUBLIC content lua physics prediction)
statecraft_module(paths PUBLIC character)
statecraft_module(world PUBLIC game paths)
statecraft_module(actions PUBLIC world)
statecraft_module(scripting PUBLIC world)
statecraft_module(simulation PUBLIC scripting)
statecraft_module(game_tests COLD PUBLIC input_script simulation)
statecraft_module(replication PUBLIC protocol simulation PRIVATE ZLIB::ZLIB)
statecraft_module(recording PUBLIC replication PRIVATE PkgConfig::zstd)

statecraft_module(access COLD PUBLIC platform transport PRIVATE data_file key_file token nlohmann_json::nlohmann_json)
statecraft_module(connections PUBLIC access log motion)
statecraft_module(http COLD PUBLIC access PRIVATE nlohmann_json::nlohmann_json PkgConfig::gnutls PkgConfig::microhttpd)
statecraft_module(web PUBLIC connections http websocket PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
statecraft_module(udp PUBLIC connections web PRIVATE statecraft::asio)
statecraft_module(stream PUBLIC connections replication)
statecraft_module(redis COLD PUBLIC transport PRIVATE PkgConfig::hiredis)
statecraft_module(saves COLD PUBLIC log platform redis PRIVATE nlohmann_json::nlohmann_json SQLite3::SQLite3)
statecraft_module(replay COLD PUBLIC recording stream)
statecraft_module(capacity PUBLIC motion)
statecraft_module(host PUBLIC capacity recording saves stream)
statecraft_module(fleet COLD PUBLIC host redis PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib)

statecraft_module(admin COLD PUBLIC host http PRIVATE nlohmann_json::nlohmann_json PkgConfig::prometheus)
file(GLOB dashboard CONFIGURE_DEPENDS admin/dashboard/*)
add_custom_command(OUTPUT dashboard.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/admin/dashboard -DOUTPUT=dashboard.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/admin/embed.cmake
  DEPENDS ${dashboard} admin/embed.cmake)
add_custom_target(statecraft_dashboard DEPENDS dashboard.cpp)
add_dependencies(statecraft_generated statecraft_dashboard)
add_dependencies(statecraft_admin statecraft_dashboard)
target_sources(statecraft_admin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/dashboard.cpp)

statecraft_module(app COLD PUBLIC actions admin fleet game_tests replay udp web
  PRIVATE input_script program token trace statecraft::asio nlohmann_json::nlohmann_json)

statecraft_interface(server app
  server/actions/registry.h server/app/server_main.h server/content/images.h server/content/sheet.h
  server/content/tile_map.h server/game/game.h server/game/scripts.h server/game/who.h
  server/lua/script_function.h shared/base/offers.h shared/base/value.h server/physics/loose_bodies.h
  server/paths/path.h server/physics/solid_index.h server/world/entity.h server/world/entity_parts.h
  shared/base/cell.h shared/base/clip_time.h shared/base/clock.h shared/base/geometry.h shared/base/png.h
  shared/base/random.h shared/base/text.h shared/character/character.h shared/character/input.h
  shared/collision/box_tree.h shared/collision/walls.h
  shared/collision/brush.h shared/collision/level.h shared/collision/mover.h shared/collision/solid.h
  shared/data/field.h shared/data/node.h shared/data/problems.h shared/machine/agent.h
  shared/machine/behaviour.h shared/machine/blackboard.h shared/machine/expression.h shared/machine/runner.h
  shared/machine_compiler/arguments.h shared/expression_compiler/feature.h shared/expression_compiler/journal.h
  shared/expression_compiler/group_query.h
  shared/machine_compiler/registry.h shared/expression_compiler/scope.h shared/motion/animation.h
  shared/motion/input_frame.h shared/motion/segment.h shared/motion/sheet_clip.h shared/motion/steps.h)
# Their inline code is part of a step, which must not depend on the processor.
target_compile_options(statecraft_server INTERFACE -ffp-contract=off)

statecraft_program(statecraft-server SOURCES app/main.cpp PRIVATE statecraft_app)

# The programs look for the bundled games in ../share, from their own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/statecraft)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shared/games ${PROJECT_BINARY_DIR}/share/statecraft/games
     SYMBOLIC)
