camtrig_tests(defectogram SOURCES filter_test.cpp stage_test.cpp
  LIBRARIES camtrig_defectogram $<TARGET_NAME_IF_EXISTS:camtrig_defectogram_gpu> camtrig_gpu)
add_dependencies(defectogram_tests camtrig defectogram_stage)
target_include_directories(defectogram_tests PRIVATE ${PROJECT_SOURCE_DIR})
if(CAMTRIG_CUDA)
  add_dependencies(defectogram_tests defectogram_gpu_stage)
endif()
