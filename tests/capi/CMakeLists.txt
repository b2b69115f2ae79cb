segue_tests(capi segue_shared segue_test_banks EXCEPT installed_test.cpp)
target_sources(capi_tests PRIVATE installed_test.cpp)
# For building the examples as a user would, against what `cmake --install` lays out.
set_source_files_properties(installed_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "SEGUE_CMAKE=\"${CMAKE_COMMAND}\";SEGUE_C_COMPILER=\"${CMAKE_C_COMPILER}\";\
SEGUE_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\";SEGUE_SANITIZERS=\"${SEGUE_SANITIZERS}\"")
