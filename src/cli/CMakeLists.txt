segue_library(commands EXCEPT main.cpp PUBLIC segue_app PRIVATE CLI11::CLI11)
target_link_libraries(segue_commands PRIVATE segue_check)
target_link_libraries(segue_commands PRIVATE segue_playback)
target_link_libraries(segue_commands PRIVATE segue_bridge segue_server)
target_compile_definitions(segue_commands PRIVATE "SEGUE_VERSION=\"${PROJECT_VERSION}\"")

add_executable(segue_cli main.cpp)
target_link_libraries(segue_cli PRIVATE segue_commands)
set_target_properties(segue_cli PROPERTIES OUTPUT_NAME segue)
