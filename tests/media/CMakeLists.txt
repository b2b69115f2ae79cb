segue_tests(media segue_media segue_test_audio PkgConfig::sndfile segue_test_banks PkgConfig::flac PkgConfig::ogg)
