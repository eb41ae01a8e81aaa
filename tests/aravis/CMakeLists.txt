camtrig_library(fake_camera fake_camera.cpp private_network.cpp)
target_link_libraries(camtrig_fake_camera PUBLIC camtrig_test_support PRIVATE PkgConfig::aravis)

camtrig_tests(aravis
  SOURCES clock_test.cpp fault_test.cpp frame_test.cpp group_test.cpp setting_test.cpp
    fake_usb_camera.cpp station.cpp usb_test.cpp
  LIBRARIES camtrig_daemon camtrig_fake_camera camtrig_served PkgConfig::aravis)
set_tests_properties(aravis PROPERTIES SKIP_RETURN_CODE 77)
add_dependencies(aravis_tests camtrig)
target_include_directories(aravis_tests PRIVATE ${PROJECT_SOURCE_DIR})
