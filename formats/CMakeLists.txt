pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

camtrig_library(formats
  checksum.cpp cine_check.cpp cine_header.cpp cine_reader.cpp cine_tables.cpp cine_writer.cpp
  direct_stream.cpp frame_reader.cpp samples.cpp write_buffers.cpp)
target_link_libraries(camtrig_formats PUBLIC camtrig_core PRIVATE PkgConfig::xxhash)
