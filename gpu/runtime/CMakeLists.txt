camtrig_library(gpu_runtime device.cpp)
# The static runtime loads the driver only when called, so the program starts without one.
target_link_libraries(camtrig_gpu_runtime PUBLIC camtrig_core CUDA::cudart_static)
