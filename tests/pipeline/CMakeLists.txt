camtrig_tests(pipeline
  SOURCES archive_test.cpp combination_test.cpp command_test.cpp event_test.cpp group_test.cpp
    laser_test.cpp loss_test.cpp ring_test.cpp rule_test.cpp script.cpp uniformity_test.cpp
  LIBRARIES camtrig_pipeline)
