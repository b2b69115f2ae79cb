segue_library(app
  PUBLIC segue_findings segue_media
  PRIVATE segue_writers segue_loops segue_check segue_sequencer segue_mixer segue_project_reader segue_bank_reader
          segue_scene_reader segue_toml nlohmann_json::nlohmann_json PkgConfig::soxr)
