# SDL2 brings some fifty libraries with it on Linux, which would slow the start of every command.
# So it is loaded when first needed, and linked only on Windows, where it is small.
segue_library(playback PUBLIC segue_app PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(segue_playback PRIVATE SDL_MAIN_HANDLED)
target_include_directories(segue_playback SYSTEM PRIVATE ${sdl2_INCLUDE_DIRS})
if(WIN32)
  target_link_libraries(segue_playback PRIVATE $<LINK_ONLY:PkgConfig::sdl2>)
endif()
