segue_library(analysis HOT * PUBLIC segue_media PRIVATE PkgConfig::kissfft-float)
