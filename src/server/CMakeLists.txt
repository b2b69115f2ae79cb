segue_library(server PUBLIC segue_reports PRIVATE segue_bridge PkgConfig::cpp-httplib)
