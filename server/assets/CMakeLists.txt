option(AFTERGLOW_UI "Build the web UI into the program, if npm is there" ON)

set(ui ${CMAKE_SOURCE_DIR}/server/ui)
set(work ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB settings LIST_DIRECTORIES false CONFIGURE_DEPENDS ${ui}/*.json ${ui}/*.js)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ui}/src/*)
file(CONFIGURE OUTPUT inputs CONTENT "${AFTERGLOW_UI};${sources}") # changes when a source is removed, too

add_custom_command(
  OUTPUT done
  BYPRODUCTS assets.c
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${ui} -DWORK=${work} -DWANTED=${AFTERGLOW_UI} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${work}/inputs ${settings} ${sources}
  COMMENT "Building the web UI"
  VERBATIM)
add_custom_target(ui DEPENDS done)

add_library(ui_assets STATIC ${work}/assets.c)
add_dependencies(ui_assets ui)
