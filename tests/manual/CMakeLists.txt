add_test(NAME manual COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py)
set_tests_properties(manual PROPERTIES TIMEOUT 900 ENVIRONMENT CAMTRIG_BUILD=${PROJECT_BINARY_DIR})
