# The client's libraries for WebAssembly, under the names that they have on Debian. client/web/build-wasm
# puts their sources in STATECRAFT_SOURCES, with libsodium ready built.
enable_language(C)
add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)

block(SCOPE_FOR VARIABLES)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_WARN_DEPRECATED OFF)
  foreach(option BUILD_PROTOC_BINARIES BUILD_TESTS INSTALL WITH_ZLIB)
    set(protobuf_${option} OFF)
  endforeach()
  add_subdirectory(${STATECRAFT_SOURCES}/protobuf protobuf EXCLUDE_FROM_ALL SYSTEM)

  set(folder ${STATECRAFT_SOURCES}/zlib)
  add_library(zlib STATIC ${folder}/adler32.c ${folder}/crc32.c ${folder}/inffast.c ${folder}/inflate.c
    ${folder}/inftrees.c ${folder}/zutil.c)
  target_include_directories(zlib SYSTEM PUBLIC ${folder})
  target_compile_options(zlib PRIVATE -Wno-deprecated-non-prototype)

  add_library(utf8proc STATIC ${STATECRAFT_SOURCES}/utf8proc/utf8proc.c)
  target_include_directories(utf8proc SYSTEM PUBLIC ${STATECRAFT_SOURCES}/utf8proc)
endblock()
add_library(ZLIB::ZLIB ALIAS zlib)
add_library(PkgConfig::utf8proc ALIAS utf8proc)

add_library(PkgConfig::sodium STATIC IMPORTED)
set_target_properties(PkgConfig::sodium PROPERTIES IMPORTED_LOCATION ${STATECRAFT_SOURCES}/sodium/lib/libsodium.a
  INTERFACE_INCLUDE_DIRECTORIES ${STATECRAFT_SOURCES}/sodium/include)

find_program(protoc protoc REQUIRED)
add_executable(protobuf::protoc IMPORTED)
set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${protoc})
