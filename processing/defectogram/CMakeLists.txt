find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)

camtrig_library(defectogram
  cpu_filter.cpp defectogram_stage.cpp echoes.cpp input.cpp long_image.cpp output.cpp picture.cpp
  raw_scan.cpp scan.cpp settings.cpp sweep.cpp text_matrix.cpp)
target_link_libraries(camtrig_defectogram PUBLIC camtrig_stage PRIVATE camtrig_parallel PNG::PNG TIFF::TIFF)
set_source_files_properties(cpu_filter.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

if(CAMTRIG_CUDA)
  add_library(camtrig_defectogram_gpu STATIC gpu_filter.cu)
  target_link_libraries(camtrig_defectogram_gpu PUBLIC camtrig_defectogram camtrig_gpu_runtime)
  target_compile_definitions(camtrig_defectogram_gpu INTERFACE CAMTRIG_CUDA)
endif()

camtrig_stage(defectogram
  SOURCES plugin.cpp LIBRARIES camtrig_defectogram
  GPU_SOURCES gpu_plugin.cpp GPU_LIBRARIES camtrig_defectogram_gpu)
