camtrig_library(pipeline
  announcer.cpp backend.cpp camera_settings.cpp decider.cpp errands.cpp group.cpp group_member.cpp
  idler.cpp pipeline.cpp reference.cpp ring_plan.cpp status.cpp takeover.cpp tuning.cpp
  wiring_settings.cpp)
target_link_libraries(camtrig_pipeline PUBLIC camtrig_capture camtrig_trigger camtrig_gpu)
