pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
protobuf_generate_cpp(wire_sources wire_headers wire.proto)
statecraft_program(enet-peer
  SOURCES main.cpp server.cpp bots.cpp room.cpp map.cpp snapshot.cpp ${wire_sources}
  PRIVATE box2d::box2d nlohmann_json::nlohmann_json protobuf::libprotobuf-lite PkgConfig::enet)
target_include_directories(enet-peer SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(enet-generated DEPENDS ${wire_sources})
add_dependencies(statecraft_generated enet-generated)
add_dependencies(enet-peer enet-generated)
