camtrig_tests(analyser SOURCES analyser_test.cpp LIBRARIES camtrig_gpu)
