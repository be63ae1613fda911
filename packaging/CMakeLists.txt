# What `cmake --install` and the .deb hold.
include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/afterglow.1.gz)
add_custom_command(
  OUTPUT ${manual}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:afterglow> afterglow.1
  COMMAND gzip -9 --no-name --force afterglow.1
  DEPENDS afterglow write-manual
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})

install(TARGETS afterglow)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME afterglow)
install(FILES afterglow.service DESTINATION lib/systemd/system)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME afterglow.conf)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../schemas/openapi.yaml DESTINATION ${CMAKE_INSTALL_DOCDIR}/schemas)

# These are built into the web UI, and their licences ask to go with it.
foreach(package preact uplot @dagrejs/dagre @dagrejs/graphlib)
  get_filename_component(name ${package} NAME)
  install(FILES ${CMAKE_BINARY_DIR}/server/assets/source/node_modules/${package}/LICENSE
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${name} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The afterglow maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "history server for Apache Spark")
set(CPACK_PACKAGE_DESCRIPTION "Serves the REST API of Spark's History Server, and a web UI, from event logs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, passwd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
