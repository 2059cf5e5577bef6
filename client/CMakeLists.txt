statecraft_module(client
  SOURCES core/catalog.cpp core/client.cpp core/draw_clocks.cpp core/input_sender.cpp
          core/known_servers.cpp core/pose.cpp core/replica.cpp core/tracing.cpp core/udp_client.cpp
  PUBLIC statecraft::net statecraft::script PRIVATE asio)

statecraft_program(statecraft-client
  SOURCES app/main.cpp app/session.cpp
  PRIVATE statecraft::client statecraft::program)

statecraft_module(load
  SOURCES load/bot.cpp load/bot_socket.cpp load/histogram.cpp load/random_player.cpp
          load/report.cpp load/swarm.cpp load/tally.cpp
  PUBLIC statecraft::client
  PRIVATE statecraft::program nlohmann_json::nlohmann_json Threads::Threads)

statecraft_program(statecraft-load
  SOURCES load/main.cpp
  PRIVATE statecraft::load statecraft::program)
