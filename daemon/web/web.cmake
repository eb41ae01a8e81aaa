# The operator's page, built into the daemon. What npm fetches and protoc writes goes beside the
# sources, where TypeScript's tools and editors look for it.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

set(page ${CMAKE_CURRENT_LIST_DIR})
set(page_packages ${page}/node_modules/.package-lock.json)
set(page_messages ${page}/generated/control_pb.ts ${page}/generated/jobs_pb.ts)
set(page_assets ${PROJECT_BINARY_DIR}/generated/assets.cpp)
file(GLOB page_protocol ${PROJECT_SOURCE_DIR}/proto/*.proto)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${page}/src/*)

add_custom_command(OUTPUT ${page_packages}
  COMMAND ${NPM} ci --prefer-offline --loglevel=error
  DEPENDS ${page}/package-lock.json WORKING_DIRECTORY ${page})
add_custom_command(OUTPUT ${page_messages}
  COMMAND ${CMAKE_COMMAND} -E make_directory generated
  COMMAND ${Protobuf_PROTOC_EXECUTABLE} --plugin=node_modules/.bin/protoc-gen-es
    --es_out=target=ts:generated --proto_path=${PROJECT_SOURCE_DIR}/proto ${page_protocol}
  DEPENDS ${page_packages} ${page_protocol} WORKING_DIRECTORY ${page})
add_custom_target(page_prerequisites DEPENDS ${page_messages})

add_custom_command(OUTPUT ${page_assets}
  COMMAND ${NODE} build.js ${page_assets}
  DEPENDS ${page}/build.js ${page_sources} ${page_messages} WORKING_DIRECTORY ${page})
target_sources(camtrig_daemon PRIVATE ${page_assets})

add_custom_target(page_lint COMMAND ${NPM} run --silent lint WORKING_DIRECTORY ${page})
add_custom_target(page_format COMMAND ${NPM} run --silent format WORKING_DIRECTORY ${page})
foreach(target camtrig_daemon page_lint page_format)
  add_dependencies(${target} page_prerequisites)
endforeach()
