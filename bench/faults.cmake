foreach(name kill soak)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE camtrig_fault_trials)
endforeach()
