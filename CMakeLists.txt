cmake_minimum_required(VERSION 3.25)
project(camtrig VERSION 0.1.0 LANGUAGES CXX)

option(CAMTRIG_CUDA "Build the GPU back end if a CUDA compiler is found" ON)
option(CAMTRIG_TESTS "Build the tests" OFF)
option(CAMTRIG_BENCHMARKS "Define the benchmarks, which need the tests" OFF)
option(CAMTRIG_WERROR "Treat compiler warnings as errors" OFF)
set(CAMTRIG_SANITIZE "" CACHE STRING "Value for -fsanitize, such as address,undefined or thread")

include(cmake/compiler.cmake)
include(cmake/cuda.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# In order of dependency: a folder links only folders before it.
foreach(folder
    core config formats trigger gpu capture pipeline processing proto daemon systemd packaging)
  add_subdirectory(${folder})
endforeach()

if(CAMTRIG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CAMTRIG_BENCHMARKS)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
