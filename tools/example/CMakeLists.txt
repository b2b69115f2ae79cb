# The example projects: the work units of examples/lantern, with music synthesised at build time.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

segue_units(sources)
add_executable(make_example ${sources})
target_link_libraries(make_example PRIVATE segue_synthesis pugixml::pugixml)
set_target_properties(make_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(source ${PROJECT_SOURCE_DIR}/examples/lantern)
set(output ${PROJECT_BINARY_DIR}/examples)
file(GLOB_RECURSE work_units CONFIGURE_DEPENDS ${source}/*)
add_custom_command(OUTPUT ${output}/lantern.stamp
                   COMMAND make_example ${source} ${output}/lantern ${output}/lantern-faulty
                   COMMAND ${CMAKE_COMMAND} -E touch ${output}/lantern.stamp
                   DEPENDS make_example ${work_units}
                   COMMENT "Synthesising the example project" VERBATIM)
add_custom_target(examples ALL DEPENDS ${output}/lantern.stamp)
