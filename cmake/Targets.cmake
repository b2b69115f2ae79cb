# Each folder with a CMakeLists.txt is one target, made of the .cpp files in and below it.

# segue_add_folders(FIRST ROOTS...) adds every folder below ROOTS that has a CMakeLists.txt.
# FIRST goes ahead of them, because they share its precompiled header.
function(segue_add_folders first)
  add_subdirectory(${first})
  foreach(root IN LISTS ARGN)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
         ${root}/*/CMakeLists.txt)
    list(REMOVE_ITEM lists ${first}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# segue_units(RESULT [HOT folders...] [EXCEPT files...]) joins this folder's sources into units, since
# most of the time that a lone file takes goes into the headers that it shares with its neighbours.
# There is one unit for each subfolder, or with SEGUE_WHOLE_TARGETS one in all.
# HOT names the subfolders whose speed users notice, or is * for all. The rest are optimised lightly.
function(segue_units result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HOT;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT} "")
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+/" name ${source})
    string(REPLACE "/" "" name "${name}")
    set(heat cold)
    if("*" IN_LIST arg_HOT OR name IN_LIST arg_HOT)
      set(heat hot)
    endif()
    if(SEGUE_WHOLE_TARGETS OR NOT name)
      set(name all)
    endif()
    list(APPEND names ${name}_${heat})
    # Relative, so that checkouts in different folders share the compiler cache.
    file(RELATIVE_PATH path ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    string(APPEND text_${name}_${heat} "#include \"${path}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${text_${name}}" @ONLY)
    if(name MATCHES "_hot$")
      # GCC 12 can crash on a precompiled header that was made at another level of optimisation.
      set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "${SEGUE_HOT_OPTIONS}"
                                                     SKIP_PRECOMPILE_HEADERS ON)
    endif()
    list(APPEND units ${unit})
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()

# segue_library(NAME [HOT ...] [EXCEPT ...] [PUBLIC targets...] [PRIVATE targets...]) defines
# segue_NAME.
function(segue_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HOT;EXCEPT;PUBLIC;PRIVATE")
  segue_units(sources HOT ${arg_HOT} EXCEPT ${arg_EXCEPT})
  add_library(segue_${name} STATIC ${sources})
  target_include_directories(segue_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(segue_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(name STREQUAL "base")
    target_precompile_headers(segue_base PRIVATE ${SEGUE_COMMON_HEADERS})
  else()
    target_precompile_headers(segue_${name} REUSE_FROM segue_base)
  endif()
endfunction()

# segue_tests(NAME targets... [EXCEPT files...]) defines the GoogleTest program NAME_tests.
function(segue_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT")
  segue_units(sources EXCEPT ${arg_EXCEPT})
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE segue_test_support GTest::gmock_main
                        ${arg_UNPARSED_ARGUMENTS})
  target_precompile_headers(${name}_tests REUSE_FROM segue_test_support)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600
                                  ENVIRONMENT SEGUE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

set(SEGUE_COMMON_HEADERS <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)
