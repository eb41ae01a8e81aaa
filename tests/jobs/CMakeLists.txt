add_library(puppet MODULE puppet.cpp)
target_link_libraries(puppet PRIVATE camtrig_stage)
set_target_properties(puppet PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stages)
# As its own GPU module, it counts as a stage that may use a card.
add_custom_command(TARGET puppet POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink puppet.so stages/puppet.gpu.so)

camtrig_library(workshop workshop.cpp)
target_link_libraries(camtrig_workshop PUBLIC camtrig_jobs camtrig_test_support)
target_compile_definitions(camtrig_workshop PRIVATE PUPPET_FOLDER="$<TARGET_FILE_DIR:puppet>")
add_dependencies(camtrig_workshop camtrig export_stage puppet)

camtrig_tests(jobs
  SOURCES confinement_test.cpp daemon_test.cpp queue_test.cpp
  LIBRARIES camtrig_gpu camtrig_workshop)
target_include_directories(jobs_tests PRIVATE ${PROJECT_SOURCE_DIR})
camtrig_tests(slurm SOURCES slurm_test.cpp LIBRARIES camtrig_workshop)
