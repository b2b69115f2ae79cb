segue_library(synthesis HOT * PUBLIC segue_base PRIVATE PkgConfig::sndfile)
target_include_directories(segue_synthesis PUBLIC ${PROJECT_SOURCE_DIR}/tools)
