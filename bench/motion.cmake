add_executable(motion_speed_bench motion_speed_bench.cpp)
target_link_libraries(motion_speed_bench PRIVATE benchmark::benchmark_main camtrig_motion_rig)

add_executable(motion_false_alarm_bench motion_false_alarm_bench.cpp)
target_link_libraries(motion_false_alarm_bench PRIVATE camtrig_motion_rig Boost::headers)

find_path(OPENCV_VIDEO_INCLUDE opencv2/video/background_segm.hpp PATH_SUFFIXES opencv4)
if(OPENCV_VIDEO_INCLUDE)
  add_executable(motion_scenes_bench motion_scenes_bench.cpp)
  target_include_directories(motion_scenes_bench SYSTEM PRIVATE ${OPENCV_VIDEO_INCLUDE})
  target_link_libraries(motion_scenes_bench PRIVATE camtrig_motion_rig opencv_core opencv_video)
endif()
