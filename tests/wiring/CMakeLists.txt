camtrig_tests(wiring SOURCES lines_test.cpp LIBRARIES camtrig_daemon)
