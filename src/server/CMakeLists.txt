add_subdirectory(${PROJECT_SOURCE_DIR}/web ${PROJECT_BINARY_DIR}/web)

segue_library(server
  PUBLIC segue_app segue_check
  PRIVATE segue_bridge segue_web_assets nlohmann_json::nlohmann_json PkgConfig::cpp-httplib)
