find_package(Protobuf REQUIRED)

set(definitions control.proto jobs.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
list(TRANSFORM definitions REPLACE "(.*)[.]proto" "${generated}/proto/\\1.pb.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM sources REPLACE "cc$" "h" OUTPUT_VARIABLE headers)
file(MAKE_DIRECTORY ${generated}/proto)
add_custom_command(OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc --cpp_out=${generated}/proto ${definitions}
  DEPENDS ${definitions} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_library(camtrig_proto STATIC ${sources})
target_include_directories(camtrig_proto SYSTEM PUBLIC ${generated})
target_link_libraries(camtrig_proto PUBLIC protobuf::libprotobuf)
# Generated code is long, and on no frame's path.
target_compile_options(camtrig_proto PRIVATE -O1)
install(FILES ${definitions} DESTINATION share/camtrig/proto)
