camtrig_library(trigger plan.cpp)
target_link_libraries(camtrig_trigger PUBLIC camtrig_core)
include(cpu/measurer.cmake OPTIONAL)
