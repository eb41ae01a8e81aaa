find_package(hwy REQUIRED)
camtrig_tests(measure SOURCES measurer_test.cpp LIBRARIES camtrig_trigger hwy::hwy)
target_compile_definitions(measure_tests PRIVATE ${CAMTRIG_HIGHWAY_TARGETS})
