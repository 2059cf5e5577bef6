# A Debian package for each component.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Statecraft project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Authoritative dedicated server for 2D action games")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, the load tester, the bundled games and the manual.")
# The systemd unit reloads with its kill.
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS procps)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The test client, with its window.")
set(CPACK_DEBIAN_DEV_DESCRIPTION "Libraries and headers for servers and clients of your own.")
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/debian-packages.txt needed)
list(JOIN needed ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)
include(CPack)
