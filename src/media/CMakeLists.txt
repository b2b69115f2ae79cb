segue_library(media HOT *
  PUBLIC segue_base
  PRIVATE PkgConfig::sndfile PkgConfig::libmpg123 PkgConfig::ogg PkgConfig::vorbis
          PkgConfig::vorbisenc PkgConfig::vorbisfile PkgConfig::opus PkgConfig::libebur128
          PkgConfig::flac)
