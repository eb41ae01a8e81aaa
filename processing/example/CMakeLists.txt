cmake_minimum_required(VERSION 3.25)
project(mean_stage LANGUAGES CXX)

find_package(camtrig 0.1 REQUIRED)

add_library(mean MODULE mean.cpp)
target_link_libraries(mean PRIVATE camtrig::stage)
set_target_properties(mean PROPERTIES PREFIX "")
install(TARGETS mean LIBRARY DESTINATION lib/camtrig)
