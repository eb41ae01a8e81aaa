camtrig_library(core doorbell.cpp error.cpp file.cpp frame_layout.cpp memory.cpp page_buffer.cpp)
target_link_libraries(camtrig_core PUBLIC Boost::headers fmt::fmt Threads::Threads)
