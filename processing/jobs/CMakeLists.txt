find_package(SQLite3 3.35 REQUIRED)

camtrig_library(jobs
  attempt.cpp chains.cpp command.cpp confinement.cpp database.cpp dispatcher.cpp job_row.cpp
  job_settings.cpp local_runner.cpp lock_file.cpp processes.cpp queue.cpp slurm_runner.cpp
  stage_calls.cpp stage_process.cpp store.cpp supervisor.cpp)
target_link_libraries(camtrig_jobs
  PUBLIC camtrig_config
  PRIVATE camtrig_formats spdlog::spdlog SQLite::SQLite3)
