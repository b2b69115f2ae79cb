segue_library(check HOT
  PUBLIC segue_library
  PRIVATE PkgConfig::cereal PkgConfig::kissfft-float PkgConfig::soxr
          nlohmann_json::nlohmann_json pugixml::pugixml)
