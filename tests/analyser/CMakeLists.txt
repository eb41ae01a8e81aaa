camtrig_tests(analyser
  SOURCES analyser_test.cpp takeover_test.cpp worker_pool_test.cpp
  LIBRARIES camtrig_gpu camtrig_pipeline)
