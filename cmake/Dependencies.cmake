# Libraries, as imported targets. tools/packages.txt names their Debian packages.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(CLI11 REQUIRED)

foreach(library IN ITEMS sndfile libmpg123 libebur128 sdl2 tomlplusplus ogg vorbis vorbisenc
                         vorbisfile opus flac libutf8proc)
  pkg_check_modules(${library} REQUIRED QUIET IMPORTED_TARGET ${library})
endforeach()

# Its pkg-config file defines a macro that only its own build needs. A macro that one target has
# and the others lack would cost them their shared precompiled header.
set_property(TARGET PkgConfig::libutf8proc PROPERTY INTERFACE_COMPILE_OPTIONS "")

# These may come without a pkg-config file, and the last two as headers alone.
function(segue_find_library name header)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
  if(${name}_FOUND)
    return()
  endif()
  find_path(${name}_HEADERS ${header} PATH_SUFFIXES kissfft REQUIRED)
  find_library(${name}_FILE ${name})
  add_library(PkgConfig::${name} INTERFACE IMPORTED)
  target_include_directories(PkgConfig::${name} INTERFACE ${${name}_HEADERS})
  if(${name}_FILE)
    target_link_libraries(PkgConfig::${name} INTERFACE ${${name}_FILE})
  endif()
endfunction()

segue_find_library(soxr soxr.h)
segue_find_library(kissfft-float kiss_fftr.h)
segue_find_library(cpp-httplib httplib.h)
segue_find_library(cereal cereal/cereal.hpp)

if(WIN32)
  # SDL would take over main() and turn Segue into a program without a console.
  foreach(property IN ITEMS COMPILE_OPTIONS LINK_OPTIONS LINK_LIBRARIES)
    get_property(values TARGET PkgConfig::sdl2 PROPERTY INTERFACE_${property})
    list(FILTER values EXCLUDE REGEX "SDL_main|SDL2main|mingw32\\.a$|^mingw32$|-mwindows")
    set_property(TARGET PkgConfig::sdl2 PROPERTY INTERFACE_${property} ${values})
  endforeach()
  target_link_libraries(PkgConfig::cpp-httplib INTERFACE ws2_32)
endif()

if(WIN32 AND CMAKE_CROSSCOMPILING)
  # tools/windows/libraries.sh makes these static, and their headers assume a DLL.
  add_compile_definitions(FLAC__NO_DLL UTF8PROC_STATIC)
endif()
