camtrig_tests(pipeline
  SOURCES command_test.cpp event_test.cpp group_test.cpp loss_test.cpp ring_test.cpp
    script.cpp rule_test.cpp
  LIBRARIES camtrig_pipeline)
