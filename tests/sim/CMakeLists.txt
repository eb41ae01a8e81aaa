camtrig_tests(sim
  SOURCES camera_test.cpp happenings_test.cpp lighting_test.cpp picture.cpp scenes_test.cpp
  LIBRARIES camtrig_sim)
