set(made ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT camtrig.1.gz camtrig.bash
  COMMAND camtrig manual | gzip -9n >camtrig.1.gz
  COMMAND camtrig completion bash >camtrig.bash
  DEPENDS camtrig)
add_custom_target(installables ALL DEPENDS camtrig.1.gz camtrig.bash)
add_dependencies(installables stages)

install(FILES ${made}/camtrig.1.gz DESTINATION share/man/man1)
install(FILES ${made}/camtrig.bash DESTINATION share/bash-completion/completions RENAME camtrig)
install(FILES camtrig.toml DESTINATION share/camtrig)
# Laid out as in the source, so that the manual's links hold.
set(manual share/doc/camtrig)
install(FILES ../README.md ../CHANGELOG.md copyright DESTINATION ${manual})
install(FILES ../config/example.toml DESTINATION ${manual}/config)
install(DIRECTORY ../docs ../examples ../proto DESTINATION ${manual} PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ../processing/example DESTINATION ${manual}/processing)
set(npm ../daemon/web/node_modules)
foreach(package preact @preact/signals @preact/signals-core uplot)
  install(FILES ${npm}/${package}/LICENSE DESTINATION ${manual}/licences/${package})
endforeach()
install(FILES ${npm}/@bufbuild/protobuf/dist/esm/wire/varint.js
  DESTINATION ${manual}/licences/protobuf-es)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The camtrig project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Trigger and recorder for high-speed cameras")
set(CPACK_PACKAGE_DESCRIPTION "Judges every frame on the GPU or the CPU, and saves the frames from
before and after an event. It needs neither CUDA nor a driver to run.")
set(CPACK_STRIP_FILES ON)
# So that the unit names /usr/bin/camtrig, and not the folder in which the package is laid out.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/optional_libraries.cmake)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, procps, systemd | systemd-standalone-sysusers")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client, cmake, g++, make, \
libboost1.81-dev, libfmt-dev, libtomlplusplus-dev, nlohmann-json3-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
