camtrig_library(served served.cpp)
target_link_libraries(camtrig_served
  PUBLIC camtrig_proto camtrig_test_support nlohmann_json::nlohmann_json)
target_include_directories(camtrig_served PUBLIC ${PROJECT_SOURCE_DIR})
add_dependencies(camtrig_served camtrig)

camtrig_tests(control
  SOURCES book_test.cpp command_test.cpp library_test.cpp protocol_test.cpp security_test.cpp
    service_test.cpp setting_test.cpp supervision_test.cpp
  LIBRARIES camtrig_daemon camtrig_served)
target_compile_definitions(control_tests PRIVATE CAMTRIG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Linked as the readers' fuzzer is; see tests/fuzz.
add_library(camtrig_request_entry OBJECT libfuzzer_entry.cpp)
target_link_libraries(camtrig_request_entry PUBLIC camtrig_daemon)
if(CAMTRIG_SANITIZE MATCHES fuzzer)
  add_executable(request_fuzzer $<TARGET_OBJECTS:camtrig_request_entry>)
  target_link_libraries(request_fuzzer PRIVATE camtrig_daemon -fsanitize=fuzzer)
endif()
