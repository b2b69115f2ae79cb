# One libFuzzer program for each parser and each writer. docs/building.md says how to run them.

add_library(segue_fuzz_mutators STATIC common/edge_numbers.cpp)
target_include_directories(segue_fuzz_mutators PUBLIC .)
target_link_libraries(segue_fuzz_mutators PUBLIC segue_base)

add_library(segue_fuzz_play STATIC common/play.cpp)
target_link_libraries(segue_fuzz_play PUBLIC segue_fuzz_mutators segue_app)

# These need only a small part of Segue, so they are quick to build alone. The rest get all of it.
set(uses_unit_writer segue_writers pugixml::pugixml)
set(uses_scene_writer segue_writers segue_toml)
set(uses_loop_finder segue_loops)
set(uses_game_log segue_base)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(NOT DEFINED uses_${name})
    set(uses_${name} segue_fuzz_play)
  endif()
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE segue_fuzz_mutators ${uses_${name}})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  list(APPEND fuzzers fuzz_${name})
  # Seeds include each input that once showed a fault.
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
endforeach()
target_sources(fuzz_game_log PRIVATE ../src/app/script/game_log.cpp ../src/app/script/script.cpp
                                     ../src/app/script/timecode.cpp)
target_sources(fuzz_loop_finder PRIVATE ../src/app/looping/loop_points.cpp)
add_custom_target(fuzzers DEPENDS ${fuzzers})
