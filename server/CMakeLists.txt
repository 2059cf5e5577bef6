statecraft_module(content
  SOURCES content/cell_data.cpp content/documents.cpp content/images.cpp content/json_file.cpp
          content/kind_files.cpp content/map_objects.cpp content/sheet.cpp content/tile_map.cpp
          content/tilesets.cpp content/xml_file.cpp
  PUBLIC statecraft::data
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)

statecraft_module(behaviour
  SOURCES behaviour/arguments.cpp behaviour/behaviour.cpp behaviour/clip_library.cpp
          behaviour/dead_ends.cpp behaviour/decision.cpp behaviour/expression.cpp
          behaviour/graph.cpp behaviour/machine_compiler.cpp behaviour/names.cpp behaviour/parameters.cpp
          behaviour/parser.cpp behaviour/registry.cpp behaviour/runner.cpp behaviour/scope.cpp
          behaviour/timeline.cpp behaviour/tokens.cpp behaviour/transition_compiler.cpp
          behaviour/tree.cpp behaviour/tree_compiler.cpp behaviour/variant_compiler.cpp
  PUBLIC statecraft::content statecraft::motion)

statecraft_module(physics
  SOURCES physics/brush.cpp physics/level.cpp physics/loose_bodies.cpp physics/mover.cpp
          physics/nav_grid.cpp physics/path_search.cpp physics/point_grid.cpp physics/probes.cpp
          physics/solid.cpp
  PUBLIC statecraft::motion PRIVATE box2d::box2d)

statecraft_module(world
  SOURCES world/built_ins.cpp world/circles.cpp world/combat.cpp world/combat_actions.cpp
          world/entity.cpp world/entity_actions.cpp world/kind_compiler.cpp world/load_game.cpp
          world/map_compiler.cpp world/map_selectors.cpp world/map_survey.cpp
          world/movement_actions.cpp world/navigator.cpp world/neighbours.cpp world/obstacles.cpp
          world/census.cpp world/commands.cpp world/keepsakes.cpp world/room_actions.cpp
    world/room_population.cpp world/room_reload.cpp world/room_scenes.cpp world/player.cpp world/room.cpp world/senses.cpp
          world/steering_actions.cpp world/value_actions.cpp
  PUBLIC statecraft::behaviour statecraft::physics)

statecraft_module(replication
  SOURCES replication/change_log.cpp replication/edition.cpp replication/feed.cpp
    replication/manifest.cpp replication/scenery.cpp replication/shapes.cpp
    replication/snapshot_writer.cpp
  PUBLIC statecraft::world statecraft::net PRIVATE ZLIB::ZLIB)

statecraft_module(recording
  SOURCES recording/archive.cpp recording/chunks.cpp recording/film.cpp recording/recorder.cpp
    recording/verify.cpp
  PUBLIC statecraft::replication PRIVATE PkgConfig::zstd)

statecraft_module(host
  SOURCES host/address_book.cpp host/address_range.cpp host/admission.cpp host/bans.cpp
    host/batch_socket.cpp host/cinema.cpp host/commons.cpp host/directory.cpp host/errands.cpp
    host/gate.cpp host/hosted_room.cpp host/identity.cpp host/input_queue.cpp host/invite.cpp
    host/log.cpp host/mailbox.cpp host/notices.cpp host/outlet.cpp host/pacer.cpp host/peer_table.cpp
    host/requests.cpp host/roster.cpp host/save_store.cpp host/shard.cpp host/sqlite_saves.cpp
    host/switchboard.cpp host/timetable.cpp host/workers.cpp
  PUBLIC statecraft::recording
  PRIVATE statecraft::asio nlohmann_json::nlohmann_json spdlog::spdlog SQLite::SQLite3 statecraft::token)

file(GLOB dashboard CONFIGURE_DEPENDS admin/dashboard/*)
add_custom_command(OUTPUT dashboard.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/admin/dashboard -DOUTPUT=dashboard.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/admin/embed.cmake
  DEPENDS ${dashboard} admin/embed.cmake)
statecraft_module(admin
  SOURCES admin/admin_port.cpp admin/agones.cpp admin/api.cpp admin/metrics.cpp admin/redis.cpp
    admin/redis_fleet.cpp admin/redis_saves.cpp admin/room_views.cpp dashboard.cpp
  PUBLIC statecraft::host statecraft::lookup
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::hiredis PkgConfig::httplib PkgConfig::prometheus)

statecraft_module(app
  SOURCES app/access_commands.cpp app/game_commands.cpp app/inspect.cpp app/listen_options.cpp
    app/map_svg.cpp app/new_game.cpp app/serve.cpp app/serve_options.cpp app/server_main.cpp
    app/service.cpp app/settings.cpp app/simulate.cpp app/verify_replay.cpp
  PUBLIC statecraft::admin
  PRIVATE statecraft::program statecraft::script statecraft::asio nlohmann_json::nlohmann_json)

statecraft_interface(server statecraft::app)
statecraft_program(statecraft-server SOURCES app/main.cpp PRIVATE statecraft::app)

# The programs look for the bundled games in ../share, from their own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/statecraft)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shared/games ${PROJECT_BINARY_DIR}/share/statecraft/games
     SYMBOLIC)
