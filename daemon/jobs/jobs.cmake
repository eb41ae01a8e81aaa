target_sources(camtrig_daemon PRIVATE
  jobs/commands.cpp jobs/desk.cpp jobs/messages.cpp jobs/printing.cpp)
target_link_libraries(camtrig_daemon PUBLIC camtrig_jobs)

target_sources(camtrig PRIVATE jobs/parser.cpp)
set_source_files_properties(jobs/parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
