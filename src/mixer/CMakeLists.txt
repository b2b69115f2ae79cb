segue_library(mixer HOT * PUBLIC segue_timeline segue_media)
