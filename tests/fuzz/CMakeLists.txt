camtrig_library(fuzz_target seeds.cpp target.cpp)
target_link_libraries(camtrig_fuzz_target PUBLIC camtrig_format_clips)

camtrig_tests(fuzz SOURCES mutation_test.cpp LIBRARIES camtrig_fuzz_target)

# With Clang and CAMTRIG_SANITIZE=fuzzer-no-link,address,undefined, as docs/developing.md shows.
add_library(camtrig_libfuzzer_entry OBJECT libfuzzer_entry.cpp)
target_link_libraries(camtrig_libfuzzer_entry PUBLIC camtrig_fuzz_target)
if(CAMTRIG_SANITIZE MATCHES fuzzer)
  add_executable(reader_fuzzer $<TARGET_OBJECTS:camtrig_libfuzzer_entry>)
  target_link_libraries(reader_fuzzer PRIVATE camtrig_fuzz_target -fsanitize=fuzzer)
endif()
