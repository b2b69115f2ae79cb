segue_tests(diff segue_reports segue_check segue_project_reader)
if(TARGET examples)
  add_dependencies(diff_tests examples)
endif()
