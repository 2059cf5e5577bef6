# These touch no file, socket or clock.
statecraft_module(base PRIVATE PkgConfig::utf8proc)
statecraft_module(data PUBLIC base)
statecraft_module(motion PUBLIC base)
statecraft_module(transport PUBLIC motion proto PRIVATE statecraft::asio PkgConfig::sodium)
statecraft_module(protocol PUBLIC transport)
statecraft_module(collision PUBLIC motion PRIVATE box2d::box2d)
statecraft_module(machine PUBLIC motion)
statecraft_module(machine_compiler PUBLIC data machine)

# These are for native programs.
statecraft_module(platform COLD PUBLIC base PRIVATE statecraft::asio)
statecraft_module(key_file COLD PUBLIC platform transport)
statecraft_module(input_script PUBLIC platform protocol)
statecraft_module(trace PUBLIC motion PRIVATE nlohmann_json::nlohmann_json)
statecraft_module(data_file PUBLIC data platform PRIVATE tomlplusplus::tomlplusplus)
statecraft_module(token COLD PUBLIC transport PRIVATE nlohmann_json::nlohmann_json PkgConfig::jwt)
statecraft_module(program COLD PUBLIC platform token CLI11::CLI11)
target_compile_definitions(statecraft_program PRIVATE STATECRAFT_VERSION="${PROJECT_VERSION}")
