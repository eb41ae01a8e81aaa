find_package(CLI11 REQUIRED)
pkg_check_modules(gpiod REQUIRED IMPORTED_TARGET libgpiod<2)

camtrig_library(daemon
  bench/card_figures.cpp bench/output_figures.cpp bench/pictures.cpp bench/pipeline_figures.cpp
  bench/ready_source.cpp
  cli/bench.cpp cli/cameras.cpp cli/clip_run.cpp cli/csv_file.cpp cli/doctor.cpp cli/histogram.cpp
  cli/info.cpp cli/output.cpp cli/progress_bar.cpp cli/rule_summary.cpp cli/run.cpp cli/scan.cpp
  cli/scan_tables.cpp cli/serve.cpp cli/settings_reference.cpp cli/stages.cpp
  doctor/checks.cpp doctor/machine.cpp doctor/needs.cpp
  wiring/gpio.cpp wiring/harness.cpp wiring/inputs.cpp wiring/outputs.cpp wiring/udp.cpp
  awaited_camera.cpp camera_log.cpp readings_log.cpp readings_table.cpp rig.cpp settings.cpp
  signals.cpp)
target_link_libraries(camtrig_daemon
  PUBLIC camtrig_pipeline spdlog::spdlog
  PRIVATE camtrig_stage_host PkgConfig::gpiod)

add_executable(camtrig cli/main.cpp)
target_link_libraries(camtrig PRIVATE camtrig_daemon CLI11::CLI11)
target_compile_definitions(camtrig PRIVATE CAMTRIG_VERSION="${PROJECT_VERSION}")
install(TARGETS camtrig)
