segue_library(writers PUBLIC segue_score PRIVATE segue_toml pugixml::pugixml)
