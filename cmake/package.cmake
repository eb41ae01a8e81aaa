# What `find_package(camtrig)` gives a stage that is built outside this tree.
include(CMakePackageConfigHelpers)

foreach(library core config stage)
  set_target_properties(camtrig_${library} PROPERTIES EXPORT_NAME ${library})
  target_compile_features(camtrig_${library} INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
  install(TARGETS camtrig_${library} EXPORT camtrig COMPONENT sdk
    ARCHIVE DESTINATION lib INCLUDES DESTINATION include/camtrig)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR}/config
  DESTINATION include/camtrig COMPONENT sdk FILES_MATCHING PATTERN *.hpp)
install(FILES ${PROJECT_SOURCE_DIR}/formats/frame_reader.hpp
  DESTINATION include/camtrig/formats COMPONENT sdk)
install(FILES sdk/camtrig_stage.h sdk/stage.hpp
  DESTINATION include/camtrig/processing/sdk COMPONENT sdk)

write_basic_package_version_file(camtrig-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT camtrig NAMESPACE camtrig:: FILE camtrig-targets.cmake
  DESTINATION lib/cmake/camtrig COMPONENT sdk)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/camtrig-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/camtrig-config-version.cmake
  DESTINATION lib/cmake/camtrig COMPONENT sdk)
