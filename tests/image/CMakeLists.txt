camtrig_tests(image SOURCES operation_test.cpp stage_test.cpp
  LIBRARIES camtrig_image_cpu $<TARGET_NAME_IF_EXISTS:camtrig_image_gpu> camtrig_gpu)
add_dependencies(image_tests camtrig image_stage)
target_include_directories(image_tests PRIVATE ${PROJECT_SOURCE_DIR})
if(CAMTRIG_CUDA)
  add_dependencies(image_tests image_gpu_stage)
endif()
