camtrig_library(test_support files.cpp main.cpp shell.cpp)
target_link_libraries(camtrig_test_support PUBLIC camtrig_core GTest::gmock rapidcheck)
