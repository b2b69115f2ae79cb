segue_library(check HOT audio window search judges
  PUBLIC segue_analysis segue_findings segue_sequencer segue_mixer
  PRIVATE PkgConfig::cereal)

# A cached verdict holds only for the code that made it, whichever program that code is in.
set(engine_folders analysis base check findings media mixer score sequencer timeline)
list(TRANSFORM engine_folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*pp")
file(GLOB_RECURSE engine_files CONFIGURE_DEPENDS ${engine_folders})
set(script ${PROJECT_SOURCE_DIR}/cmake/EngineDigest.cmake)
file(CONFIGURE OUTPUT engine_files.txt CONTENT "${engine_files}")
add_custom_command(OUTPUT engine_digest.cpp COMMAND ${CMAKE_COMMAND} -P ${script}
                   DEPENDS ${script} engine_files.txt ${engine_files})
target_sources(segue_check PRIVATE engine_digest.cpp)
