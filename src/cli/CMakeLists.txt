segue_library(commands EXCEPT main.cpp
  PUBLIC segue_app
  PRIVATE segue_bridge segue_playback segue_reports segue_server CLI11::CLI11)
target_compile_definitions(segue_commands PRIVATE "SEGUE_VERSION=\"${PROJECT_VERSION}\"")

add_executable(segue_cli main.cpp)
target_link_libraries(segue_cli PRIVATE segue_commands)
set_target_properties(segue_cli PROPERTIES OUTPUT_NAME segue)
