# Shared with the benchmarks of kills and of long runs.
add_library(camtrig_fault_trials STATIC audit.cpp kills.cpp spark_clip.cpp station.cpp)
target_link_libraries(camtrig_fault_trials
  PUBLIC camtrig_capture camtrig_test_support nlohmann_json::nlohmann_json)
target_include_directories(camtrig_fault_trials PUBLIC ${PROJECT_SOURCE_DIR})
add_dependencies(camtrig_fault_trials camtrig)

# These are preloaded into the program under test.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(camtrig_bad_disk MODULE bad_disk.cpp)

camtrig_tests(faults
  SOURCES analysis_test.cpp disk_test.cpp kill_test.cpp long_test.cpp retention_test.cpp
    small_disk.cpp
  LIBRARIES camtrig_fault_trials camtrig_gpu)
add_dependencies(faults_tests camtrig_bad_disk)

if(CAMTRIG_CUDA)
  add_library(camtrig_bad_gpu MODULE bad_gpu.cu)
  add_dependencies(faults_tests camtrig_bad_gpu)
endif()
