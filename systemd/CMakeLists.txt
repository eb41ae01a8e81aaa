# Filled in at install time, when `cmake --install --prefix` has settled the prefix.
install(CODE "cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/camtrig.service.in\"
  \"${CMAKE_CURRENT_BINARY_DIR}/camtrig.service\" @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/camtrig.service DESTINATION lib/systemd/system)
install(FILES camtrig.sysusers DESTINATION lib/sysusers.d RENAME camtrig.conf)
install(FILES camtrig.tmpfiles DESTINATION lib/tmpfiles.d RENAME camtrig.conf)
install(FILES 60-camtrig.conf DESTINATION lib/sysctl.d)
install(FILES 60-camtrig.rules DESTINATION lib/udev/rules.d)
