camtrig_library(motion_rig rig.cpp trials.cpp)
target_link_libraries(camtrig_motion_rig PUBLIC camtrig_sim camtrig_trigger camtrig_test_support)
camtrig_tests(motion
  SOURCES events_test.cpp exactness_test.cpp footage_test.cpp scenes_test.cpp settings_test.cpp
  LIBRARIES camtrig_motion_rig)
