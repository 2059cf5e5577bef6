# These four touch no file, socket or clock.
statecraft_module(replica PUBLIC protocol PRIVATE ZLIB::ZLIB)
statecraft_module(predictor PUBLIC prediction replica)
statecraft_module(core PUBLIC predictor)
statecraft_module(display PUBLIC core)

# The tests run it on each platform.
add_executable(statecraft-pinned-run EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/pinned/pinned_run.cpp)
target_link_libraries(statecraft-pinned-run PRIVATE statecraft_predictor)
statecraft_warnings(statecraft-pinned-run)

if(EMSCRIPTEN)
  set_target_properties(statecraft-pinned-run PROPERTIES SUFFIX .cjs)
  target_link_options(statecraft-pinned-run PRIVATE -Wno-version-check -sNODERAWFS -sEXIT_RUNTIME -sSTACK_SIZE=1MB)
  add_subdirectory(web)
  return()
endif()

statecraft_module(native PUBLIC core platform PRIVATE key_file statecraft::asio)
statecraft_interface(client native
  client/core/asset_store.h client/core/bulletin.h client/core/client.h client/core/ending.h client/core/menus.h
  client/core/scene.h
  client/native/disk_assets.h client/native/known_servers.h client/native/profile.h client/native/udp_client.h
  client/replica/catalog.h client/replica/draw_clocks.h client/replica/history.h client/replica/pose.h
  client/replica/prediction_figures.h
  client/replica/replica.h client/replica/scenery.h shared/base/cell.h shared/base/clock.h
  shared/base/geometry.h shared/base/ip.h shared/base/named_values.h shared/base/offers.h shared/base/value.h
  shared/base/random.h shared/base/ring.h shared/motion/animation.h
  shared/motion/input_frame.h shared/motion/segment.h shared/motion/steps.h shared/platform/files.h
  shared/protocol/controls.h shared/protocol/records.h shared/protocol/shapes.h shared/protocol/words.h
  shared/transport/address.h shared/transport/datagram_sink.h shared/transport/keys.h shared/transport/limits.h
  shared/transport/link.h)

add_library(statecraft-c SHARED bindings/c_art.cpp bindings/c_contents.cpp bindings/c_keys.cpp bindings/c_kinds.cpp bindings/c_poses.cpp
  bindings/c_room.cpp bindings/statecraft.cpp)
add_library(statecraft::c ALIAS statecraft-c)
set_target_properties(statecraft-c PROPERTIES OUTPUT_NAME statecraft EXPORT_NAME c DEFINE_SYMBOL SC_BUILDING)
if(WIN32)
  set_target_properties(statecraft-c PROPERTIES PREFIX "")
elseif(NOT STATECRAFT_SOURCES)
  # SOVERSION goes up only if a caller that was built before would break.
  set_target_properties(statecraft-c PROPERTIES SOVERSION 0)
endif()
configure_file(bindings/statecraft.h ${PROJECT_BINARY_DIR}/include/statecraft/statecraft.h COPYONLY)
target_sources(statecraft-c INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_BINARY_DIR}/include
  FILES ${PROJECT_BINARY_DIR}/include/statecraft/statecraft.h)
target_compile_definitions(statecraft-c PRIVATE STATECRAFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(statecraft-c PRIVATE statecraft_display statecraft_native)
if(LINUX)
  # It is never unloaded, as the look-up of a name may outlive its client.
  target_link_options(statecraft-c PRIVATE LINKER:-z,nodelete
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.map)
elseif(APPLE)
  target_link_options(statecraft-c PRIVATE LINKER:-exported_symbols_list,${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.txt)
endif()
statecraft_hide_runtime(statecraft-c)
statecraft_warnings(statecraft-c)
if(STATECRAFT_SOURCES)
  add_executable(statecraft-c-example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/example/client.c)
  target_link_libraries(statecraft-c-example PRIVATE statecraft::c)
  statecraft_warnings(statecraft-c-example)
endif()

if(STATECRAFT_SERVER)
  statecraft_module(load PUBLIC core input_script
    PRIVATE data_file native program token websocket nlohmann_json::nlohmann_json Threads::Threads)
  statecraft_program(statecraft-load SOURCES load/main.cpp PRIVATE statecraft_load statecraft_program)
endif()

if(STATECRAFT_VIEWER)
  statecraft_module(session COLD PUBLIC input_script native PRIVATE trace)
  statecraft_module(viewer PUBLIC display session PkgConfig::graphics PRIVATE program)
  find_file(STATECRAFT_FONT unifont.otf PATHS /usr/share/fonts/opentype/unifont REQUIRED NO_CMAKE_FIND_ROOT_PATH
    DOC "GNU Unifont, which is built into the window")
  set_source_files_properties(viewer/font.cpp PROPERTIES COMPILE_DEFINITIONS STATECRAFT_FONT="${STATECRAFT_FONT}")
  statecraft_program(statecraft-client SOURCES app/main.cpp PRIVATE statecraft_viewer statecraft_program)
  if(WIN32)
    enable_language(RC)
    target_sources(statecraft-client PRIVATE app/windows.rc)
  endif()
endif()
