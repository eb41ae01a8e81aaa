# What stages link goes into shared libraries.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
foreach(library core config formats gpu_runtime)
  if(TARGET camtrig_${library})
    set_target_properties(camtrig_${library} PROPERTIES
      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  endif()
endforeach()

add_custom_target(stages)

function(camtrig_stage_module target file sources libraries)
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE camtrig_stage ${libraries})
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/camtrig BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION lib/camtrig)
  add_dependencies(stages ${target})
endfunction()

# Defines NAME_stage (NAME.so) and, with CUDA and GPU_SOURCES, NAME_gpu_stage (NAME.gpu.so). What
# the two share is a camtrig_library, named in both lists.
function(camtrig_stage name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;GPU_SOURCES;GPU_LIBRARIES" ${ARGN})
  camtrig_stage_module(${name}_stage ${name} "${arg_SOURCES}" "${arg_LIBRARIES}")
  if(CAMTRIG_CUDA AND arg_GPU_SOURCES)
    camtrig_stage_module(${name}_gpu_stage ${name}.gpu "${arg_GPU_SOURCES}"
      "${arg_GPU_LIBRARIES};camtrig_gpu_runtime")
    set_target_properties(${name}_gpu_stage PROPERTIES INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
# The example is a project of its own, which builds against the installed package.
list(FILTER parts EXCLUDE REGEX "/example/CMakeLists.txt$")
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/package.cmake)
