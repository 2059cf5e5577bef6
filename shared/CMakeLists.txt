statecraft_module(base FOLDER base
  PUBLIC fmt::fmt PRIVATE PkgConfig::utf8proc)

statecraft_module(data FOLDER data
  PUBLIC statecraft::base PRIVATE tomlplusplus::tomlplusplus)

statecraft_module(motion FOLDER motion
  PUBLIC statecraft::base)

statecraft_module(net FOLDER net
  PUBLIC statecraft::motion statecraft::proto PRIVATE statecraft::asio PkgConfig::sodium)

statecraft_module(lookup FOLDER lookup COLD
  PRIVATE statecraft::asio fmt::fmt)

statecraft_module(token FOLDER token COLD
  PUBLIC statecraft::net PRIVATE nlohmann_json::nlohmann_json PkgConfig::jwt)

statecraft_module(script FOLDER script
  PUBLIC statecraft::motion PRIVATE nlohmann_json::nlohmann_json)

statecraft_module(program FOLDER program COLD
  PUBLIC CLI11::CLI11 statecraft::net statecraft::token)
target_compile_definitions(statecraft_program PRIVATE STATECRAFT_VERSION="${PROJECT_VERSION}")
