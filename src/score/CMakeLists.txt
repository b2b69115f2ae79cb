segue_library(score PUBLIC segue_base)
