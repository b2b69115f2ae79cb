# The page in real browsers. The tests themselves are in web/test, where they find its packages.
if(CMAKE_CROSSCOMPILING OR WIN32)
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/test/*.test.js)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME page.${name} COMMAND ${SEGUE_NODE} ${script})
  # They play in real time, so they get the machine to themselves.
  set_tests_properties(page.${name} PROPERTIES LABELS browser TIMEOUT 1200 RUN_SERIAL ON
                       ENVIRONMENT SEGUE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(page.firefox PROPERTIES SKIP_REGULAR_EXPRESSION "# SKIP")
