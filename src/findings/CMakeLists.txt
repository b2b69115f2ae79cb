segue_library(findings PUBLIC segue_timeline)
