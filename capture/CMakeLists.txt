add_subdirectory(sim)

pkg_check_modules(aravis REQUIRED IMPORTED_TARGET GLOBAL aravis-0.8)

camtrig_library(capture
  aravis/camera_clock.cpp aravis/camera_source.cpp aravis/connection.cpp aravis/device.cpp
  aravis/device_settings.cpp aravis/discovery.cpp aravis/feed.cpp aravis/pixel_formats.cpp
  aravis/restorer.cpp
  aravis/stream.cpp
  cine_archive.cpp event_tracker.cpp history.cpp inlet.cpp recorder.cpp recording_settings.cpp
  recording_part.cpp recording_store.cpp recovery.cpp retention.cpp shelf.cpp
  replay_source.cpp sidecar.cpp source_settings.cpp)
target_link_libraries(camtrig_capture PUBLIC camtrig_core camtrig_config camtrig_formats camtrig_sim
  PRIVATE PkgConfig::aravis)
