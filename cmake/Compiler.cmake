# Language level, warnings and sanitizers for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(SEGUE_SANITIZERS "" CACHE STRING "Comma-separated values for -fsanitize")
option(SEGUE_WHOLE_TARGETS "Compile each target in one piece: quicker once, slower after an edit" OFF)

find_program(SEGUE_CCACHE ccache)
if(SEGUE_CCACHE)
  # With these settings, checkouts in different folders share what either has compiled.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${SEGUE_CCACHE})
endif()

if(MSVC)
  add_compile_options(/W4 /utf-8 /fp:precise)
else()
  # Code that loops over samples asks for more: see HOT in Targets.cmake. Optimising instrumented
  # code is slow, and only a fuzzer runs all of it long enough to gain by that.
  if(NOT SEGUE_SANITIZERS)
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
    set(SEGUE_HOT_OPTIONS $<$<CONFIG:Release>:-O3>)
  elseif(SEGUE_SANITIZERS MATCHES "fuzzer")
    set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  else()
    set(CMAKE_CXX_FLAGS_RELEASE "-O0")
    set(SEGUE_HOT_OPTIONS -O1)
  endif()
  # A fused multiply-add rounds differently, and a render must not depend on the processor.
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # GCC 12's std::stable_sort calls a function that it has itself deprecated.
    add_compile_options(-Wno-deprecated-declarations)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes each source file of a unit for a header.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
    # Collecting its own garbage from 128 MB on takes a tenth of its time.
    add_compile_options(--param=ggc-min-heapsize=786432)
  endif()
  if(SEGUE_CCACHE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-fpch-preprocess)
  endif()
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC spills AVX registers as if the Windows stack were aligned to 32 bytes, which it is not.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
  # GCC trusts an inline function to spare the registers that its own unit's copy spares, but the
  # linker may keep another unit's copy.
  add_compile_options(-fno-ipa-ra)
  # A whole folder in one object can have more sections than the usual format holds.
  add_compile_options(-Wa,-mbig-obj)
  add_link_options(-static)
endif()

if(SEGUE_SANITIZERS)
  add_compile_options(-fsanitize=${SEGUE_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -gline-tables-only -UNDEBUG)
  add_link_options(-fsanitize=${SEGUE_SANITIZERS})
endif()
