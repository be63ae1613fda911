# Each file in unit/ named test_*.c is one cmocka program; the other files there are what they share.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
get_property(layers DIRECTORY ${CMAKE_SOURCE_DIR} PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^ag_")

file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC ${layers} PkgConfig::cmocka)

file(GLOB programs CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
endforeach()

# harness/faults.py compiles this for itself. The target tells clang-tidy how to read it.
add_library(faults OBJECT EXCLUDE_FROM_ALL harness/faults.c)

add_subdirectory(fuzz)
