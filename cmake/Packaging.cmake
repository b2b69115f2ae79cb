# What users get: the target "product" builds it, `cmake --install` lays it out, and CPack makes
# the .deb or the zip.

add_custom_target(product)
add_dependencies(product segue_cli segue_shared)

if(WIN32)
  # One folder to unzip, with the DLLs beside the program.
  set(CMAKE_INSTALL_BINDIR .)
  set(CMAKE_INSTALL_DOCDIR .)
else()
  set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/segue)
endif()
set(licenses ${CMAKE_INSTALL_DOCDIR}/licenses)

include(cmake/InstallLibrary.cmake)
install(TARGETS segue_cli)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES web/node_modules/wavesurfer.js/LICENSE DESTINATION ${licenses} RENAME wavesurfer.txt)

# segue_install_output(FILE FOLDER ARGUMENTS...) installs what `segue ARGUMENTS...` prints.
function(segue_install_output file folder)
  set(path ${PROJECT_BINARY_DIR}/packaging/${file})
  add_custom_command(OUTPUT ${path} COMMAND segue_cli ${ARGN} > ${path} DEPENDS segue_cli)
  target_sources(product PRIVATE ${path})
  install(FILES ${path} DESTINATION ${folder})
endfunction()

if(WIN32)
  enable_language(RC)
  configure_file(packaging/segue.rc.in packaging/segue.rc @ONLY)
  target_sources(segue_cli PRIVATE ${PROJECT_BINARY_DIR}/packaging/segue.rc)
  target_link_options(segue_cli PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
  install(FILES packaging/start-here.txt DESTINATION .)
else()
  segue_install_output(segue.1 ${CMAKE_INSTALL_MANDIR}/man1 man-page)
  segue_install_output(segue ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
  segue_install_output(_segue ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completion zsh)
endif()

if(SEGUE_WINDOWS_LIBRARIES)
  foreach(library IN ITEMS sndfile mpg123 soxr)
    install(FILES ${SEGUE_WINDOWS_LIBRARIES}/bin/lib${library}.dll DESTINATION .)
  endforeach()
  install(DIRECTORY ${SEGUE_WINDOWS_LIBRARIES}/licenses/ DESTINATION ${licenses})
  install(FILES ${SEGUE_WINDOWS_LIBRARIES}/versions.txt DESTINATION ${licenses})
  install(FILES /usr/share/common-licenses/LGPL-2.1 DESTINATION ${licenses} RENAME LGPL-2.1.txt)
  # Its C runtime and its threads are linked in.
  install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION ${licenses}
          RENAME mingw-w64.txt)
endif()

set(CPACK_PACKAGE_NAME segue)
set(CPACK_PACKAGE_CONTACT "The Segue project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
if(WIN32)
  set(CPACK_SYSTEM_NAME windows-x64)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Segue reads a Wwise project or its SoundBanks without the Wwise SDK, and renders the
music far faster than real time, with a marker at each join.")
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# `segue play` loads it when needed, so no link shows it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libsdl2-2.0-0)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
include(CPack)
