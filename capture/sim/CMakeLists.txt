camtrig_library(sim backdrop.cpp block_codec.cpp happenings.cpp lighting.cpp named_scenes.cpp
  random.cpp scene.cpp sensor.cpp simulator.cpp)
target_link_libraries(camtrig_sim PUBLIC camtrig_core camtrig_formats)
