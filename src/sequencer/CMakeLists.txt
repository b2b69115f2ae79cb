segue_library(sequencer HOT * PUBLIC segue_timeline)
