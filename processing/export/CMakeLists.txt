pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5)

camtrig_library(clip_writers
  cine_clip.cpp clip_writer.cpp encoder.cpp hdf5_clip.cpp mkv_clip.cpp mp4_clip.cpp png_clip.cpp
  tiff_clip.cpp)
target_link_libraries(camtrig_clip_writers PUBLIC camtrig_formats PRIVATE PkgConfig::hdf5)

camtrig_stage(export SOURCES export_stage.cpp LIBRARIES camtrig_clip_writers)
