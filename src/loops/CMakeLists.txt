segue_library(loops HOT * PUBLIC segue_analysis)
