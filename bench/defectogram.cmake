add_executable(defectogram_bench defectogram_bench.cpp)
target_include_directories(defectogram_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(defectogram_bench PRIVATE
  camtrig_defectogram $<TARGET_NAME_IF_EXISTS:camtrig_defectogram_gpu> benchmark::benchmark_main)
