if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Scores must be bit-identical on every CPU and GPU, so nothing may fuse a multiply with an add.
# Dropping errno and traps changes no result and lets the scoring loops vectorise.
string(APPEND CMAKE_CXX_FLAGS " -ffp-contract=off -fno-math-errno -fno-trapping-math")
string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra -Wshadow -Wno-missing-field-initializers")
if(CAMTRIG_WERROR)
  string(APPEND CMAKE_CXX_FLAGS " -Werror")
endif()
if(CAMTRIG_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=${CAMTRIG_SANITIZE} -fno-sanitize-recover=all")
  # Instrumented code makes GCC warn falsely; the ordinary build keeps the warning.
  string(APPEND CMAKE_CXX_FLAGS " -Wno-maybe-uninitialized")
endif()

# Defines camtrig_NAME from the current folder. Each library exposes only its own folder's
# headers, so including a folder that is not linked fails to compile.
function(camtrig_library name)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${headers}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)
  add_library(camtrig_${name} STATIC ${ARGN})
  target_include_directories(camtrig_${name} PUBLIC $<BUILD_INTERFACE:${headers}>)
endfunction()
