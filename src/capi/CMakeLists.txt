segue_units(sources)
add_library(segue_shared SHARED ${sources})
target_include_directories(segue_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(segue_shared PRIVATE segue_reports)
target_compile_definitions(segue_shared PRIVATE SEGUE_BUILDING_LIBRARY
                                                SEGUE_VERSION="${PROJECT_VERSION}")
# The SOVERSION changes only if a released declaration does, which include/segue.h rules out.
set_target_properties(segue_shared PROPERTIES PREFIX lib OUTPUT_NAME segue EXPORT_NAME segue
                      SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(MINGW AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  # Front ends look MusicRender up by its bare name, not as MusicRender@8.
  target_link_options(segue_shared PRIVATE LINKER:--add-stdcall-alias)
elseif(UNIX AND NOT APPLE)
  # Hidden visibility alone would still export the standard library's templates.
  target_link_options(segue_shared PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
