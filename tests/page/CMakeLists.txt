camtrig_library(viewer viewer.cpp)
target_link_libraries(camtrig_viewer PUBLIC camtrig_served)
target_compile_options(camtrig_viewer PRIVATE -O1)

camtrig_tests(page
  SOURCES picture_test.cpp web_test.cpp
  LIBRARIES camtrig_formats camtrig_viewer)

set(packages ${PROJECT_SOURCE_DIR}/daemon/web/node_modules)
add_custom_command(OUTPUT browser_test.cjs
  COMMAND ${packages}/.bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.ts --bundle
    --platform=node --packages=external --log-level=warning --outfile=browser_test.cjs
  DEPENDS browser_test.ts daemon.ts)
add_custom_target(page_browser_tests ALL DEPENDS browser_test.cjs)
add_dependencies(page_browser_tests camtrig stages)
add_test(NAME page_browser COMMAND ${NODE} browser_test.cjs)
set_tests_properties(page_browser PROPERTIES TIMEOUT 900
  ENVIRONMENT "CAMTRIG=$<TARGET_FILE:camtrig>;NODE_PATH=${packages}")
