segue_library(base PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::libutf8proc)
