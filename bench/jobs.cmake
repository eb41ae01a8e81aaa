add_executable(jobs_bench jobs_bench.cpp)
target_link_libraries(jobs_bench PRIVATE camtrig_daemon camtrig_jobs)
add_dependencies(jobs_bench camtrig stages)
