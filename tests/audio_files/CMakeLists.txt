# Audio files in every format, for the tests of media and of scenes.
add_library(segue_test_audio STATIC audio_files.cpp tune.cpp)
target_include_directories(segue_test_audio PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(segue_test_audio PUBLIC segue_base PRIVATE PkgConfig::sndfile PkgConfig::ogg)
