if(CAMTRIG_CUDA)
  add_subdirectory(runtime)
  camtrig_library(gpu
    backups.cpp ceilings.cpp cub_histogram.cu gpu_analyser.cpp lane.cpp measure_kernel.cu
    measure_shape.cpp score_kernels.cu)
  target_link_libraries(camtrig_gpu PRIVATE camtrig_gpu_runtime)
else()
  camtrig_library(gpu without_cuda.cpp)
endif()
target_link_libraries(camtrig_gpu PUBLIC camtrig_trigger)
