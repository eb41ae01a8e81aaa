camtrig_tests(stages SOURCES catalogue_test.cpp output_test.cpp package_test.cpp run_test.cpp
  LIBRARIES camtrig_core nlohmann_json::nlohmann_json)
add_dependencies(stages_tests camtrig fpm_stage)
target_include_directories(stages_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(stages_tests PRIVATE
  CAMTRIG_SOURCE="${PROJECT_SOURCE_DIR}" CAMTRIG_BUILD="${PROJECT_BINARY_DIR}")

function(test_stage name source)
  add_library(${name}_test_stage MODULE ${source})
  target_link_libraries(${name}_test_stage PRIVATE camtrig_stage)
  target_compile_definitions(${name}_test_stage PRIVATE ${ARGN})
  set_target_properties(${name}_test_stage PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test_stages)
  add_dependencies(stages_tests ${name}_test_stage)
endfunction()

test_stage(mean ${PROJECT_SOURCE_DIR}/processing/example/mean.cpp)
test_stage(faulty faulty_stage.cpp)
test_stage(bare bare_stage.cpp VERSION=CAMTRIG_STAGE_VERSION)
test_stage(future bare_stage.cpp VERSION=99)
test_stage(aborting bare_stage.cpp VERSION=0)
