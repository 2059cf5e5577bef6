statecraft_module(core
  SOURCES core/bulletin.cpp core/catalog.cpp core/client.cpp core/downloads.cpp core/draw_clocks.cpp core/greeter.cpp
          core/input_sender.cpp core/known_servers.cpp core/pose.cpp core/replica.cpp core/scene.cpp
          core/scenery.cpp core/tracing.cpp core/udp_client.cpp core/uplink.cpp core/profile.cpp
  PUBLIC statecraft::lookup statecraft::net statecraft::script PRIVATE statecraft::asio ZLIB::ZLIB)

statecraft_interface(client statecraft::core)

add_library(statecraft-c SHARED bindings/c_poses.cpp bindings/c_room.cpp bindings/statecraft.cpp)
set_target_properties(statecraft-c PROPERTIES OUTPUT_NAME statecraft)
target_link_libraries(statecraft-c PRIVATE statecraft::core)
target_link_options(statecraft-c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
statecraft_warnings(statecraft-c)

statecraft_module(load
  SOURCES load/bot.cpp load/bot_socket.cpp load/capacity.cpp load/histogram.cpp
          load/random_player.cpp load/report_html.cpp load/report_json.cpp load/report_text.cpp
          load/run_load.cpp load/scenario.cpp load/swarm.cpp load/tally.cpp
  PUBLIC statecraft::core
  PRIVATE statecraft::data statecraft::program nlohmann_json::nlohmann_json Threads::Threads)

statecraft_program(statecraft-load
  SOURCES load/main.cpp
  PRIVATE statecraft::load statecraft::program)

if(STATECRAFT_VIEWER)
  pkg_check_modules(graphics REQUIRED IMPORTED_TARGET sdl2 SDL2_image imgui)

  statecraft_module(session SOURCES session/session.cpp PUBLIC statecraft::core)

  statecraft_module(viewer
    SOURCES viewer/chat_box.cpp viewer/connect_screen.cpp viewer/hit_effects.cpp viewer/hud.cpp
            viewer/input_map.cpp viewer/overlay.cpp viewer/painter.cpp viewer/play_screen.cpp
            viewer/room_panel.cpp viewer/viewer.cpp viewer/window.cpp
    PUBLIC statecraft::session PkgConfig::graphics PRIVATE statecraft::program)

  statecraft_program(statecraft-client
    SOURCES app/main.cpp
    PRIVATE statecraft::viewer statecraft::program)
endif()
