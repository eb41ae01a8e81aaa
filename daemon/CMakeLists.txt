find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(gpiod REQUIRED IMPORTED_TARGET libgpiod<2)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

camtrig_library(daemon
  bench/card_figures.cpp bench/output_figures.cpp bench/pictures.cpp bench/pipeline_figures.cpp
  bench/ready_source.cpp
  cli/bench.cpp cli/cameras.cpp cli/clip_run.cpp cli/credentials.cpp cli/csv_file.cpp cli/doctor.cpp
  cli/histogram.cpp cli/info.cpp cli/output.cpp cli/progress_bar.cpp cli/rule_summary.cpp
  cli/run.cpp cli/scan.cpp cli/scan_tables.cpp cli/serve.cpp cli/settings_reference.cpp
  cli/stages.cpp
  client/client.cpp client/phrases.cpp client/recordings.cpp client/tuning.cpp client/watching.cpp
  control/call.cpp control/control_settings.cpp control/credentials.cpp control/event_index.cpp
  control/library.cpp control/messages.cpp control/metrics.cpp control/pictures.cpp
  control/previews.cpp control/service.cpp control/setting_list.cpp control/subscriptions.cpp
  control/takes.cpp
  control/net/connection.cpp control/net/server.cpp control/net/web.cpp control/net/web_socket.cpp
  doctor/checks.cpp doctor/machine.cpp doctor/needs.cpp
  readings/glimpses.cpp readings/meters.cpp readings/readings_log.cpp readings/readings_queue.cpp
  readings/readings_table.cpp
  rig/camera.cpp rig/camera_log.cpp rig/camera_opening.cpp rig/rig.cpp rig/session.cpp
  settings/change_file.cpp settings/settings.cpp settings/settings_book.cpp settings/tuner.cpp
  watch/hooks.cpp watch/journal.cpp watch/service_manager.cpp watch/watchkeeper.cpp
  wiring/gpio.cpp wiring/harness.cpp wiring/inputs.cpp wiring/outputs.cpp wiring/udp.cpp
  address.cpp daemon.cpp logging.cpp signals.cpp task_queue.cpp)
target_link_libraries(camtrig_daemon
  PUBLIC camtrig_pipeline camtrig_proto spdlog::spdlog
  PRIVATE camtrig_stage_host OpenSSL::SSL PkgConfig::gpiod PkgConfig::prometheus PkgConfig::systemd)

set(parser
  cli/client_commands.cpp cli/completion.cpp cli/local_commands.cpp cli/main.cpp cli/manual.cpp)
add_executable(camtrig ${parser})
target_link_libraries(camtrig PRIVATE camtrig_daemon CLI11::CLI11)
install(TARGETS camtrig)

set_source_files_properties(cli/main.cpp control/service.cpp
  PROPERTIES COMPILE_DEFINITIONS CAMTRIG_VERSION="${PROJECT_VERSION}")
# These are mostly templates of CLI11 and Asio, which are slow to optimise and gain nothing by it.
set_source_files_properties(${parser}
  client/client.cpp control/net/server.cpp control/net/web.cpp control/net/web_socket.cpp
  PROPERTIES COMPILE_OPTIONS -O1)

include(jobs/jobs.cmake)
include(web/web.cmake)
