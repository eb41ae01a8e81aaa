camtrig_tests(config SOURCES settings_test.cpp value_test.cpp LIBRARIES camtrig_daemon)
