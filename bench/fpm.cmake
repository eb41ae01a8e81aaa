add_executable(fpm_bench fpm_bench.cpp)
target_link_libraries(fpm_bench PRIVATE
  benchmark::benchmark_main camtrig_microscope camtrig_test_support nlohmann_json::nlohmann_json)
add_dependencies(fpm_bench camtrig stages)
