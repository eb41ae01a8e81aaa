find_package(TIFF REQUIRED)

camtrig_library(format_clips camera_files.cpp clips.cpp)
target_link_libraries(camtrig_format_clips PUBLIC camtrig_formats camtrig_test_support)

camtrig_tests(formats
  SOURCES child_process_test.cpp cine_reader_test.cpp cine_writer_test.cpp image_test.cpp
    mraw_test.cpp seq_test.cpp skip_test.cpp tiff_test.cpp tiff_writer_test.cpp video_test.cpp
  LIBRARIES camtrig_format_clips TIFF::TIFF)
