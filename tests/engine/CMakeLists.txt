# Against recordings of Wwise's own engine, which are no part of Segue: see docs/fidelity.md.
find_program(SEGUE_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
if(SEGUE_SYSTEM_PYTHON)
  add_test(NAME engine.recordings
           COMMAND ${SEGUE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/recordings_test.py
                   $<TARGET_FILE:segue_cli>)
  set_tests_properties(engine.recordings PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT SEGUE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endif()
