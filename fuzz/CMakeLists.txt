# One libFuzzer program for each parser. docs/building.md says how to run them.

add_library(segue_fuzz_common STATIC common/edge_numbers.cpp common/play.cpp)
target_include_directories(segue_fuzz_common PUBLIC .)
target_link_libraries(segue_fuzz_common PUBLIC segue_app)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE segue_fuzz_common)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  list(APPEND fuzzers fuzz_${name})
  # Seeds include each input that once showed a fault.
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
