statecraft_module(base
  SOURCES base/files.cpp base/temp_folder.cpp base/text.cpp
  PUBLIC fmt::fmt PRIVATE PkgConfig::utf8proc)

statecraft_module(data
  SOURCES data/field.cpp data/node.cpp data/problems.cpp data/toml_file.cpp
  PUBLIC statecraft::base PRIVATE tomlplusplus::tomlplusplus)

statecraft_module(motion
  SOURCES motion/animation.cpp
  PUBLIC statecraft::base)

statecraft_module(net
  SOURCES net/address.cpp net/cipher.cpp net/connection.cpp net/input_runs.cpp net/key_file.cpp
          net/keys.cpp net/link.cpp net/noise.cpp net/packet.cpp net/player_key.cpp net/records.cpp
          net/reliable.cpp net/server_contact.cpp
  PUBLIC statecraft::motion statecraft::proto PRIVATE statecraft::asio PkgConfig::sodium)

statecraft_module(lookup
  SOURCES lookup/resolve_host.cpp
  PRIVATE statecraft::asio fmt::fmt)

statecraft_module(token
  SOURCES token/token.cpp
  PUBLIC statecraft::net PRIVATE nlohmann_json::nlohmann_json PkgConfig::jwt)

statecraft_module(script
  SOURCES script/controls.cpp script/script.cpp script/trace.cpp
  PUBLIC statecraft::motion PRIVATE nlohmann_json::nlohmann_json)

statecraft_module(program
  SOURCES program/interrupt.cpp program/link_options.cpp program/program.cpp
    program/secrets.cpp
  PUBLIC CLI11::CLI11 statecraft::net statecraft::token)
target_compile_definitions(statecraft_program PRIVATE STATECRAFT_VERSION="${PROJECT_VERSION}")
