find_package(TIFF REQUIRED)
pkg_check_modules(fpm_oracles REQUIRED IMPORTED_TARGET fftw3 hdf5)

add_library(camtrig_microscope STATIC microscope.cpp)
target_include_directories(camtrig_microscope PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(camtrig_microscope PUBLIC camtrig_fpm PkgConfig::fpm_oracles)
if(CAMTRIG_CUDA)
  target_link_libraries(camtrig_microscope PUBLIC camtrig_fpm_gpu)
  target_compile_definitions(camtrig_microscope PUBLIC CAMTRIG_FPM_GPU)
endif()

camtrig_tests(fpm
  SOURCES engine_test.cpp field_test.cpp input_test.cpp lab.cpp leds_test.cpp search_test.cpp
    update_test.cpp
  LIBRARIES camtrig_microscope camtrig_gpu nlohmann_json::nlohmann_json TIFF::TIFF)
add_dependencies(fpm_tests camtrig fpm_stage)
if(CAMTRIG_CUDA)
  add_dependencies(fpm_tests fpm_gpu_stage)
endif()
