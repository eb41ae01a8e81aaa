find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(support)

# Defines the program NAME_tests from SOURCES, linked with LIBRARIES, as one CTest test.
function(camtrig_tests name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE camtrig_test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  if(NOT folder MATCHES "support$")
    add_subdirectory(${folder})
  endif()
endforeach()
