# folders.cpp stands alone because it holds paths, which the compiler cache cannot share.
segue_units(sources EXCEPT folders.cpp)
add_library(segue_test_support STATIC ${sources} folders.cpp)
target_include_directories(segue_test_support PUBLIC ..)
target_link_libraries(segue_test_support PUBLIC segue_score GTest::gmock)
target_precompile_headers(segue_test_support PRIVATE ${SEGUE_COMMON_HEADERS} <gmock/gmock.h>)
set_source_files_properties(folders.cpp PROPERTIES COMPILE_DEFINITIONS
  "SEGUE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";SEGUE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
