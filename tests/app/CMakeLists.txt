segue_tests(app segue_app)
if(TARGET examples)
  add_dependencies(app_tests examples)
endif()
