camtrig_library(trigger
  cpu/cpu_analyser.cpp cpu/scoring.cpp cpu/worker_pool.cpp
  monitors/flicker_meter.cpp monitors/laser.cpp monitors/monitor.cpp monitors/uniformity.cpp
  rules/brightness.cpp rules/combination.cpp rules/flash_watch.cpp rules/histogram.cpp rules/motion.cpp
  rules/rule_settings.cpp
  plan.cpp tiles.cpp trigger.cpp)
target_link_libraries(camtrig_trigger PUBLIC camtrig_core camtrig_config)
include(cpu/measurer.cmake)
