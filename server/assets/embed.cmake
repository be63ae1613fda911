# Builds the UI in a copy of its sources, and writes its files as C.
#
#     cmake -DSOURCE=server/ui -DWORK=DIR -DWANTED=ON -P embed.cmake
#
# A machine without npm, or without its registry, gets an empty table and no WORK/done, so the next build tries again.
# A mistake in the UI's own sources fails the build.
cmake_minimum_required(VERSION 3.22)

set(copy ${WORK}/source)
set(files ${WORK}/files)

# Sets `obstacle` to why the packages cannot be had, if they cannot.
function(install_packages)
  file(SHA256 ${SOURCE}/package-lock.json lock)
  set(installed ${copy}/node_modules/.installed-${lock})
  if(EXISTS ${installed})
    return()
  endif()
  execute_process(
    COMMAND ${npm} ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline --fetch-retries=0
            --fetch-timeout=30000 --loglevel=error
    WORKING_DIRECTORY ${copy} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
  if(failed)
    set(obstacle "npm could not install its packages:\n${errors}" PARENT_SCOPE)
  else()
    file(WRITE ${installed} "")
  endif()
endfunction()

function(text_of path result)
  file(SIZE ${path} size)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${result} "{\"${escaped}\", ${size}}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK}/done ${files} ${copy}/src)
find_program(npm npm)
if(NOT WANTED)
  set(obstacle "AFTERGLOW_UI is off.")
elseif(NOT npm)
  set(obstacle "npm is not installed.")
else()
  file(GLOB settings LIST_DIRECTORIES false ${SOURCE}/*)
  file(COPY ${SOURCE}/src DESTINATION ${copy})
  execute_process(COMMAND ${CMAKE_COMMAND} -E copy ${settings} ${copy} COMMAND_ERROR_IS_FATAL ANY)
  install_packages()
endif()

if(obstacle)
  message(NOTICE "Building afterglow without its web UI, because ${obstacle}")
else()
  execute_process(COMMAND ${npm} run --silent build -- ${files} WORKING_DIRECTORY ${copy} COMMAND_ERROR_IS_FATAL ANY)
endif()

set(code "#include \"server/assets/assets.h\"\n\nconst ag_asset ag_assets[] = {\n")
file(GLOB names RELATIVE ${files} ${files}/*)
foreach(name IN LISTS names)
  set(path ${files}/${name})
  execute_process(COMMAND gzip -9 --no-name --keep ${path} COMMAND_ERROR_IS_FATAL ANY)
  file(SHA1 ${path} hash)
  text_of(${path} plain)
  text_of(${path}.gz gzipped)
  string(APPEND code "    {\"${name}\", \"W/\\\"${hash}\\\"\",\n     ${plain},\n     ${gzipped}},\n")
endforeach()
file(WRITE ${WORK}/assets.draft "${code}    {0},\n};\n")
file(COPY_FILE ${WORK}/assets.draft ${WORK}/assets.c ONLY_IF_DIFFERENT)
if(NOT obstacle OR NOT WANTED)
  file(TOUCH ${WORK}/done)
endif()
