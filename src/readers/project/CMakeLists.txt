segue_library(project_reader HOT * PUBLIC segue_score PRIVATE pugixml::pugixml)
