find_package(CLI11 REQUIRED)

camtrig_library(daemon
  bench/card_figures.cpp bench/pictures.cpp bench/pipeline_figures.cpp
  awaited_camera.cpp cli/cameras.cpp
  cli/bench.cpp cli/clip_run.cpp cli/histogram.cpp cli/info.cpp cli/output.cpp cli/progress_bar.cpp
  cli/csv_file.cpp cli/rule_summary.cpp cli/scan.cpp cli/scan_tables.cpp cli/serve.cpp cli/settings_reference.cpp
  camera_log.cpp readings_log.cpp readings_table.cpp rig.cpp settings.cpp signals.cpp)
target_link_libraries(camtrig_daemon PUBLIC camtrig_pipeline spdlog::spdlog)

add_executable(camtrig cli/main.cpp)
target_link_libraries(camtrig PRIVATE camtrig_daemon CLI11::CLI11)
target_compile_definitions(camtrig PRIVATE CAMTRIG_VERSION="${PROJECT_VERSION}")
install(TARGETS camtrig)
