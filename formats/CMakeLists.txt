find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(hdf5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

camtrig_library(formats
  checksum.cpp decode_ahead.cpp frame_reader.cpp raw_frames.cpp samples.cpp signature.cpp
  cine_check.cpp cine_header.cpp cine_reader.cpp cine_tables.cpp cine_writer.cpp
  direct_stream.cpp write_buffers.cpp
  folder_listing.cpp folder_reader.cpp hdf5_loader.cpp
  mraw_reader.cpp photron_header.cpp seq_reader.cpp
  bmp_reader.cpp jpeg_reader.cpp plain_png.cpp png_reader.cpp
  png_writer.cpp pnm_reader.cpp
  tiff_file.cpp tiff_page.cpp tiff_reader.cpp tiff_writer.cpp
  child_process.cpp video_container.cpp video_probe.cpp video_reader.cpp)
target_link_libraries(camtrig_formats PUBLIC camtrig_core
  PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::deflate PkgConfig::xxhash pugixml::pugixml)

# The second extension tells it from the stages beside it.
add_library(hdf5_reader MODULE hdf5_reader.cpp)
target_link_libraries(hdf5_reader PRIVATE camtrig_core PkgConfig::hdf5)
target_include_directories(hdf5_reader PRIVATE ${PROJECT_BINARY_DIR}/include/formats)
set_target_properties(hdf5_reader PROPERTIES PREFIX "" OUTPUT_NAME hdf5.reader
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/camtrig BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS hdf5_reader LIBRARY DESTINATION lib/camtrig)
add_dependencies(camtrig_formats hdf5_reader)

# Unpacking needs a byte shuffle. The analyser already asks this much of an x86 processor.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(samples.cpp PROPERTIES COMPILE_OPTIONS -msse4.2)
endif()
