find_package(tomlplusplus REQUIRED)

camtrig_library(config amount.cpp codec.cpp entries.cpp hint.cpp schema.cpp value_json.cpp)
target_link_libraries(camtrig_config
  PUBLIC camtrig_core nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus)
