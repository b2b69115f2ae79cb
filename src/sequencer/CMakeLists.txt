segue_library(sequencer PUBLIC segue_timeline)

# The tests of its limits start millions of voices, which takes minutes in unoptimised, instrumented
# code.
if(SEGUE_SANITIZERS)
  target_compile_options(segue_sequencer PRIVATE -O1)
endif()
