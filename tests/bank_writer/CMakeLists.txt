# Writes small banks, packages and .wem files, so that tests need none from Wwise.
segue_units(sources)
add_library(segue_test_banks STATIC ${sources})
target_include_directories(segue_test_banks PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(segue_test_banks PUBLIC segue_media PRIVATE PkgConfig::vorbisenc PkgConfig::vorbis
                      PkgConfig::ogg PkgConfig::opus)
