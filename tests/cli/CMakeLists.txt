camtrig_tests(cli
  SOURCES bad_input_test.cpp monitor_test.cpp scan_test.cpp serve_test.cpp wiring_test.cpp
  LIBRARIES camtrig_daemon camtrig_format_clips camtrig_gpu nlohmann_json::nlohmann_json)
add_dependencies(cli_tests camtrig)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR})

add_test(NAME settings_reference WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND bash -c "diff <(\"$0\" settings) <(grep '^|' docs/settings.md)" $<TARGET_FILE:camtrig>)
add_test(NAME example_settings WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND camtrig scan sim:drop --config config/example.toml)
