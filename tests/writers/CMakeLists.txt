segue_tests(writers segue_writers segue_project_reader pugixml::pugixml)
