# What `cmake --install` puts where, in the components server, client and dev.
include(CMakePackageConfigHelpers)

statecraft_install_programs(server statecraft-server statecraft-load)
install(DIRECTORY shared/games DESTINATION share/statecraft COMPONENT server)
install(FILES server/deploy/statecraft.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT server)
install(DIRECTORY docs TYPE DOC COMPONENT server)
if(STATECRAFT_VIEWER)
  statecraft_install_programs(client statecraft-client)
endif()

foreach(name options proto base data motion transport protocol collision machine machine_compiler character platform key_file
             input_script trace data_file token program log content physics game world actions replication recording
             access connections udp stream redis saves replay host fleet admin app server replica core native client)
set_target_properties(statecraft_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS statecraft_${name} EXPORT statecraft-targets COMPONENT dev)
endforeach()
install(TARGETS statecraft-c COMPONENT dev)

# Installs the project's headers that `header` needs, and no others.
function(statecraft_install_details header)
  file(STRINGS ${header} lines REGEX "^#include \"")
  list(TRANSFORM lines REPLACE "^#include \"([^\"]+)\".*" "\\1")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  foreach(needed ${lines})
    get_property(done GLOBAL PROPERTY statecraft_installed_${needed} SET)
    if(done)
      continue()
    endif()
    set_property(GLOBAL PROPERTY statecraft_installed_${needed} ON)
    cmake_path(GET needed PARENT_PATH folder)
    if(folder STREQUAL proto)
      set(needed ${PROJECT_BINARY_DIR}/generated/${needed})
    else()
      statecraft_install_details(${needed})
    endif()
    install(FILES ${needed} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/statecraft/detail/${folder}
      COMPONENT dev)
  endforeach()
endfunction()

foreach(header server/include/statecraft/server.h client/include/statecraft/client.h
               client/bindings/statecraft.h)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/statecraft COMPONENT dev)
  statecraft_install_details(${header})
endforeach()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/statecraft)
write_basic_package_version_file(statecraft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT statecraft-targets NAMESPACE statecraft:: DESTINATION ${config_folder} COMPONENT dev)
install(FILES shared/cmake/dependencies.cmake shared/cmake/statecraft-config.cmake
              ${PROJECT_BINARY_DIR}/statecraft-config-version.cmake
  DESTINATION ${config_folder} COMPONENT dev)
