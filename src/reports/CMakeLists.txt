add_subdirectory(${PROJECT_SOURCE_DIR}/web ${PROJECT_BINARY_DIR}/web)
segue_library(reports
  PUBLIC segue_app nlohmann_json::nlohmann_json
  PRIVATE segue_web_assets pugixml::pugixml)
