find_package(TIFF REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(fpm_libraries REQUIRED IMPORTED_TARGET hdf5 libxxhash)

camtrig_library(fpm
  reconstruction.cpp settings.cpp stage.cpp
  input/clip_stack.cpp input/led_grid.cpp input/led_table.cpp input/loading.cpp
  input/ptylab_stack.cpp input/sheet.cpp input/tile_store.cpp
  model/aberration.cpp model/model.cpp model/plausibility.cpp model/view.cpp
  output/parts.cpp output/preview.cpp output/report.cpp output/stitcher.cpp
  search/bright_field.cpp search/findings.cpp search/orientation.cpp search/probe.cpp
  search/search.cpp search/trials.cpp
  solver/cpu_engine.cpp solver/cpu_solver.cpp)
target_link_libraries(camtrig_fpm PUBLIC camtrig_parallel camtrig_stage
  PRIVATE Boost::headers PkgConfig::fpm_libraries TIFF::TIFF nlohmann_json::nlohmann_json
  ${CSV_LIBRARY})
target_compile_options(camtrig_fpm PRIVATE -fopenmp-simd -ffp-contract=fast)
# Its vectors never pass between functions that are compiled for different processors.
set_source_files_properties(solver/cpu_solver.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

if(CAMTRIG_CUDA)
  # Unlike the trigger's scores, these results need not match the CPU's to the bit.
  string(REPLACE "--fmad=false" "--use_fast_math" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
  camtrig_library(fpm_gpu gpu/fused_kernel.cu gpu/gpu_engine.cpp gpu/kernels.cu)
  target_link_libraries(camtrig_fpm_gpu PUBLIC camtrig_fpm camtrig_gpu_runtime CUDA::cufft)
endif()

camtrig_stage(fpm SOURCES plugin.cpp LIBRARIES camtrig_fpm
  GPU_SOURCES gpu/plugin.cpp GPU_LIBRARIES camtrig_fpm_gpu)
