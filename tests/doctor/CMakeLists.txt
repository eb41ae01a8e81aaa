camtrig_tests(doctor SOURCES checks_test.cpp LIBRARIES camtrig_daemon)
