find_package(TBB REQUIRED)

# What the stages share to keep all cores busy.
camtrig_library(parallel parallel.cpp)
target_link_libraries(camtrig_parallel PUBLIC camtrig_core PRIVATE TBB::tbb)
