set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(name connection manifest play recording rules scenery value)
  set(outputs ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h)
  add_custom_command(OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated}
            ${CMAKE_CURRENT_SOURCE_DIR}/${name}.proto
    DEPENDS ${name}.proto)
  list(APPEND sources ${outputs})
endforeach()
add_custom_target(statecraft_protoc DEPENDS ${sources})
add_dependencies(statecraft_generated statecraft_protoc)

add_library(statecraft_proto STATIC ${sources})
add_dependencies(statecraft_proto statecraft_protoc)
target_include_directories(statecraft_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(statecraft_proto PUBLIC statecraft_options protobuf::libprotobuf-lite)
