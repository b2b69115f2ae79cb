segue_library(score HOT * PUBLIC segue_base)
