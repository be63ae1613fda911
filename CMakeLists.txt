cmake_minimum_required(VERSION 3.22)
project(afterglow VERSION 0.1.0 LANGUAGES C)

option(AFTERGLOW_WERROR "Treat warnings as errors" OFF)
option(AFTERGLOW_TESTS "Build the unit tests" OFF)
option(AFTERGLOW_FUZZ "Build the fuzz targets with libFuzzer, which needs clang" OFF)
set(AFTERGLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(AFTERGLOW_SANITIZE_LEVEL 1 CACHE STRING "How far to optimise with sanitizers")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O3 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Sums wrap as Java's do, and the schema tables reach fields through offsets.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fwrapv -fno-strict-aliasing
                    -ffile-prefix-map=${CMAKE_SOURCE_DIR}/= $<$<BOOL:${AFTERGLOW_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
include_directories(${CMAKE_SOURCE_DIR})
if(AFTERGLOW_SANITIZE)
  add_compile_options(-O${AFTERGLOW_SANITIZE_LEVEL} -g1 -fsanitize=${AFTERGLOW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${AFTERGLOW_SANITIZE})
  add_compile_definitions(AG_SANITIZED)
endif()
if(AFTERGLOW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# CURLOPT_QUICK_EXIT is new in libcurl 7.87. server/http/ relies on how libevent 2.1 handles its connections.
set(libcurl_bounds libcurl>=7.87)
set(libevent_extra_bounds libevent_extra>=2.1.12 libevent_extra<2.2)

# A folder is one library, which links only to the layers before it.
function(afterglow_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ABOVE;PACKAGES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(ag_${name} STATIC ${sources})
  list(TRANSFORM layer_ABOVE PREPEND ag_)
  target_link_libraries(ag_${name} PUBLIC ${layer_ABOVE} ${layer_LIBRARIES})
  foreach(package IN LISTS layer_PACKAGES)
    # From its cache, CMake gives Kerberos' -isystem another place, so a second run would compile everything again.
    unset(${package}_FOUND CACHE)
    pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package} ${${package}_bounds})
    target_link_libraries(ag_${name} PUBLIC PkgConfig::${package})
  endforeach()
endfunction()

afterglow_layer(base PACKAGES json-c libcrypto LIBRARIES Threads::Threads m)

afterglow_layer(source ABOVE base PACKAGES expat krb5 krb5-gssapi libcrypto libcurl)

afterglow_layer(schemas ABOVE base)

afterglow_layer(errors ABOVE schemas)

afterglow_layer(redact ABOVE schemas PACKAGES libpcre2-8)

afterglow_layer(store ABOVE redact PACKAGES rocksdb)

afterglow_layer(replay ABOVE source errors store PACKAGES json-c libarchive liblz4 liblzf libxxhash libzstd zlib
                LIBRARIES snappy)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(replay/event/scanner_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
endif()

afterglow_layer(insight ABOVE errors store)

afterglow_layer(catalog ABOVE replay insight PACKAGES libpcre2-8 sqlite3)

add_subdirectory(server/assets)
afterglow_layer(server ABOVE insight catalog PACKAGES libevent_core libevent_extra libevent_openssl openssl zlib LIBRARIES ui_assets)

file(GLOB_RECURSE commands CONFIGURE_DEPENDS cli/*.c)
add_executable(afterglow ${commands})
target_compile_definitions(afterglow PRIVATE AG_VERSION="${PROJECT_VERSION}")
target_link_libraries(afterglow PRIVATE ag_server)
add_subdirectory(packaging)

if(AFTERGLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
