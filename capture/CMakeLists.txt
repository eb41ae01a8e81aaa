add_subdirectory(sim)

camtrig_library(capture
  cine_archive.cpp event_tracker.cpp history.cpp inlet.cpp recorder.cpp replay_source.cpp
  sidecar.cpp source_settings.cpp)
target_link_libraries(camtrig_capture PUBLIC camtrig_core camtrig_config camtrig_formats camtrig_sim)
