segue_tests(diff segue_reports segue_check segue_project_reader segue_test_audio segue_test_banks)
if(TARGET examples)
  add_dependencies(diff_tests examples)
endif()
