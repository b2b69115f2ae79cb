# Bundles the page and the report, and embeds them as segue_web_assets. Node runs on the build
# machine, so a cross build works too.

find_program(SEGUE_NODE NAMES node nodejs NO_CMAKE_FIND_ROOT_PATH)
find_program(SEGUE_NPM NAMES npm.cmd npm NO_CMAKE_FIND_ROOT_PATH)
if(NOT SEGUE_NODE OR NOT SEGUE_NPM)
  message(FATAL_ERROR "Building the page needs Node.js 18 or later and npm (Debian: nodejs npm)")
endif()

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/*)
set(assets ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
add_custom_command(
  OUTPUT ${assets}
  COMMAND ${CMAKE_COMMAND} -DNPM=${SEGUE_NPM} -P install.cmake
  COMMAND ${SEGUE_NODE} bundle.js ${assets}
  DEPENDS ${inputs} bundle.js install.cmake package-lock.json tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the page"
  VERBATIM)

add_library(segue_web_assets STATIC ${assets})
target_include_directories(segue_web_assets PRIVATE ${PROJECT_SOURCE_DIR}/src)
# Generated, so not for the linter.
set_target_properties(segue_web_assets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
