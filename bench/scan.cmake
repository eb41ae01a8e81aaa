find_package(TIFF REQUIRED)
add_executable(scan_bench scan_bench.cpp)
target_link_libraries(scan_bench
  PRIVATE camtrig_clip_writers camtrig_format_clips TIFF::TIFF benchmark::benchmark_main)
add_dependencies(scan_bench camtrig export_stage)
