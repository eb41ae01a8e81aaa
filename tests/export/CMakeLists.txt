camtrig_tests(export SOURCES stage_test.cpp writer_test.cpp
  LIBRARIES camtrig_clip_writers camtrig_format_clips nlohmann_json::nlohmann_json)
add_dependencies(export_tests camtrig export_stage)
target_include_directories(export_tests PRIVATE ${PROJECT_SOURCE_DIR})
