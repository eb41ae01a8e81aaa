add_executable(image_bench image_bench.cpp)
target_include_directories(image_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(image_bench PRIVATE
  camtrig_image_cpu $<TARGET_NAME_IF_EXISTS:camtrig_image_gpu> benchmark::benchmark_main)
