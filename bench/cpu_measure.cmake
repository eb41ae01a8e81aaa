find_package(hwy REQUIRED)
# Debian ships OpenCV's CMake and pkg-config files only with the whole of OpenCV.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(OPENCV_INCLUDE)
  add_executable(cpu_measure_bench cpu_measure_bench.cpp)
  target_include_directories(cpu_measure_bench SYSTEM PRIVATE ${OPENCV_INCLUDE})
  target_compile_definitions(cpu_measure_bench PRIVATE ${CAMTRIG_HIGHWAY_TARGETS})
  target_link_libraries(cpu_measure_bench
    PRIVATE camtrig_trigger benchmark::benchmark hwy::hwy opencv_core opencv_imgproc)
endif()
