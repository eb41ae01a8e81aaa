camtrig_library(stage_host
  catalogue.cpp comparison.cpp plugin.cpp runner.cpp services.cpp staging.cpp worker.cpp)
target_link_libraries(camtrig_stage_host PUBLIC camtrig_stage PRIVATE spdlog::spdlog ${CMAKE_DL_LIBS})
