camtrig_tests(cli
  SOURCES bad_input_test.cpp scan_test.cpp serve_test.cpp wiring_test.cpp
  LIBRARIES camtrig_daemon camtrig_format_clips camtrig_gpu nlohmann_json::nlohmann_json)
add_dependencies(cli_tests camtrig)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR})
