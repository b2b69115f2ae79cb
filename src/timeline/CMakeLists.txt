segue_library(timeline HOT * PUBLIC segue_score)
