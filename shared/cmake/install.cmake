# What `cmake --install` puts where, in the components server, client and dev.
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/statecraft)

# Installs `target`, and the modules that it links and that are not installed yet, as PART-targets.cmake.
function(statecraft_install_library target part)
  get_target_property(installed ${target} EXPORT_NAME)
  if(installed)
    return()
  endif()
  string(REPLACE statecraft_ "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT ${part}-targets ARCHIVE COMPONENT dev FILE_SET HEADERS COMPONENT dev)
  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "statecraft_[a-z_]+" modules "${links}")
  foreach(module ${modules})
    statecraft_install_library(${module} ${part})
  endforeach()
endfunction()

install(TARGETS statecraft-c EXPORT c-targets LIBRARY COMPONENT dev FILE_SET HEADERS COMPONENT dev)
foreach(module key_file protocol)
  statecraft_install_library(statecraft_${module} common)
endforeach()
statecraft_install_library(statecraft_client client)
set(parts c common client)

if(STATECRAFT_SERVER)
  statecraft_install_programs(server statecraft-server statecraft-load)
  install(DIRECTORY shared/games DESTINATION share/statecraft COMPONENT server)
  # If ./dev web has built it.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/statecraft/web DESTINATION share/statecraft COMPONENT server OPTIONAL)
  install(FILES server/deploy/statecraft.service DESTINATION lib/systemd/system COMPONENT server)
  install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT server)
  install(DIRECTORY docs TYPE DOC COMPONENT server)
  statecraft_install_library(statecraft_server server)
  list(APPEND parts server)
endif()
if(STATECRAFT_VIEWER)
  statecraft_install_programs(client statecraft-client)
  # Its font is built in.
  install(FILES /usr/share/doc/fonts-unifont/copyright DESTINATION share/doc/statecraft-client RENAME unifont-copyright
    COMPONENT client OPTIONAL)
endif()

foreach(part ${parts})
  install(EXPORT ${part}-targets NAMESPACE statecraft:: DESTINATION ${config_folder} COMPONENT dev)
endforeach()
write_basic_package_version_file(statecraft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES shared/cmake/client-dependencies.cmake shared/cmake/server-dependencies.cmake
              shared/cmake/statecraft-config.cmake ${PROJECT_BINARY_DIR}/statecraft-config-version.cmake
  DESTINATION ${config_folder} COMPONENT dev)
