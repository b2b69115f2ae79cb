segue_library(check HOT judges voices
  PUBLIC segue_findings segue_sequencer segue_mixer
  PRIVATE PkgConfig::cereal PkgConfig::kissfft-float PkgConfig::soxr nlohmann_json::nlohmann_json)
