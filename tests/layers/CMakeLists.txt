find_program(SEGUE_PYTHON python3)
if(SEGUE_PYTHON)
  add_test(NAME layers COMMAND ${SEGUE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
endif()
