camtrig_library(image chain.cpp image_stage.cpp settings.cpp tables.cpp)
target_link_libraries(camtrig_image PUBLIC camtrig_parallel camtrig_stage PRIVATE camtrig_clip_writers)

# Debian ships OpenCV's CMake and pkg-config files only with the whole of OpenCV.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
add_library(camtrig_image_cpu STATIC cpu_engine.cpp wide_median.cpp)
target_include_directories(camtrig_image_cpu SYSTEM PUBLIC ${OPENCV_INCLUDE})
target_link_libraries(camtrig_image_cpu PUBLIC camtrig_image opencv_imgproc opencv_core)

if(CAMTRIG_CUDA)
  add_library(camtrig_image_gpu STATIC
    gpu/card_chain.cpp gpu/filters.cu gpu/gpu_engine.cpp gpu/levels.cu gpu/medians.cu
    gpu/regions.cu)
  target_link_libraries(camtrig_image_gpu PUBLIC camtrig_image camtrig_gpu_runtime)
  target_compile_definitions(camtrig_image_gpu INTERFACE CAMTRIG_CUDA)
endif()

camtrig_stage(image
  SOURCES plugin.cpp LIBRARIES camtrig_image_cpu
  GPU_SOURCES gpu_plugin.cpp GPU_LIBRARIES camtrig_image_gpu)
