#!/bin/bash
# Cross-builds Segue's libraries for Windows x64 from Debian's source packages, and prints the
# folder that holds them. That folder is kept in the user's cache until this script changes.
# The LGPL libraries become DLLs, so that users can replace them; the rest are static.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/segue-build
result=$cache/windows-$(sha256sum <"$0" | cut -c 1-12)
work=$cache/windows-work
prefix=$work/prefix
host=x86_64-w64-mingw32
jobs=${JOBS:-$(nproc)}

# Source packages come from the mirrors that the system uses, through package lists of our own:
# that needs neither root nor a deb-src line in /etc/apt.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/lists" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

list_sources() {
    local line='deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    mkdir -p "$work/lists/partial"
    apt-get indextargets --no-release-info 'Identifier: Packages' 'Component: main' \
        --format "$line \$(REPO_URI) \$(RELEASE) main" |
        grep -E " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)(-security)? main$" |
        sort -u >"$work/sources.list"
    apt_sources update
}

# In two parts, because a whole download fails for a package whose signature file is not served.
unpack() {
    mkdir "$1"
    apt_sources source --download-only --tar-only "$1"
    apt_sources source --download-only --diff-only "$1"
    for archive in "$1"_*.orig.tar.{gz,bz2,xz}; do
        [ ! -f "$archive" ] || tar -xf "$archive" -C "$1" --strip-components=1
    done
    tar -xf "$1"_*.debian.tar.* -C "$1"
    dpkg-source --before-build "$1"
    install -D -m 644 "$1/debian/copyright" "$prefix/licenses/$1.txt"
    echo "$1 $(dpkg-parsechangelog -l "$1/debian/changelog" -S Version)" >>"$prefix/versions.txt"
}

# cmake/Compiler.cmake gives the reason.
export CXXFLAGS=-fno-ipa-ra

with_cmake() {
    local folder=$1
    shift
    cmake -S "$folder" -B "$folder-build" -G Ninja --toolchain "$root/cmake/MinGW.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DBUILD_SHARED_LIBS=OFF \
        -DBUILD_TESTING=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DINSTALL_MANPAGES=OFF \
        -DCMAKE_SHARED_LINKER_FLAGS='-static -s' "$@"
    cmake --build "$folder-build" --parallel "$jobs" --target install
}

with_configure() (
    cd "$1"
    shift
    ./configure --host=$host --build="$(gcc -dumpmachine)" --prefix="$prefix" --disable-shared \
        --disable-dependency-tracking CC="ccache $host-gcc-posix" "$@"
    make -j "$jobs" install
)

# from_one_file PACKAGE SOURCE FLAGS... is for a library that is a header and one source file.
from_one_file() {
    local name=$1 source=$2
    shift 2
    ccache $host-g++-posix -std=c++20 -O2 $CXXFLAGS -D_WIN32_WINNT=0x0A00 -I"$prefix/include" \
        "$@" -c "$source" -o "$name.o"
    $host-ar rcs "$prefix/lib/lib$name.a" "$name.o"
    cat >"$prefix/lib/pkgconfig/$name.pc" <<END
prefix=$prefix
Name: $name
Description: $name
Version: 0
Cflags: -I\${prefix}/include $*
Libs: -L\${prefix}/lib -l$name -lws2_32
END
}

build_audio() {
    with_cmake libogg -DINSTALL_DOCS=OFF
    with_cmake libvorbis
    with_cmake flac -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF -DWITH_STACK_PROTECTOR=OFF \
        -DWITH_FORTIFY_SOURCE=OFF
    with_configure opus --disable-doc --disable-extra-programs --disable-stack-protector \
        CFLAGS='-O2 -D_FORTIFY_SOURCE=0'
    # Its wrappers for two sizes of offset do not link as a DLL, so it keeps one, as with MSVC.
    with_cmake mpg123/ports/cmake -DBUILD_SHARED_LIBS=ON -DBUILD_LIBOUT123=OFF \
        -DMPG123_LARGE_FILE_SUPPORT=OFF -DLFS_INSENSITIVE=ON
    # LAME goes inside libsndfile's DLL, its only user.
    with_configure lame --disable-frontend --disable-decoder
    with_cmake libsndfile -DBUILD_SHARED_LIBS=ON -DENABLE_CPACK=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
    with_cmake libsoxr -DBUILD_SHARED_LIBS=ON -DBUILD_TESTS=OFF -DWITH_OPENMP=OFF \
        -DWITH_LSR_BINDINGS=OFF
    with_cmake libebur128 -DENABLE_TESTS=OFF
    # It leaves these two folders unset for Windows, and would install into the root.
    with_cmake kissfft -DKISSFFT_STATIC=ON -DKISSFFT_TEST=OFF -DKISSFFT_TOOLS=OFF \
        -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_INSTALL_INCLUDEDIR:STRING=include
    # It does not link without its video part.
    with_cmake libsdl2 -DSDL_{SHARED,TEST,RENDER,JOYSTICK,HAPTIC,HIDAPI,SENSOR}=OFF \
        -DSDL_{OPENGL,OPENGLES,VULKAN,DIRECTX}=OFF -DCMAKE_C_FLAGS_RELEASE='-O1 -DNDEBUG'
}

build_text() {
    with_cmake pugixml
    with_cmake utf8proc
    with_cmake fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
    with_cmake nlohmann-json3 -DJSON_BuildTests=OFF
    with_cmake cli11 -DCLI11_BUILD_{TESTS,EXAMPLES,DOCS}=OFF
    # The headers of these two hold all of them, and are the same for every system.
    cp -r /usr/include/{cereal,toml++} "$prefix/include"
    cp /usr/share/doc/libcereal-dev/copyright "$prefix/licenses/cereal.txt"
    cp /usr/share/doc/libtomlplusplus-dev/copyright "$prefix/licenses/tomlplusplus.txt"
    printf '#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n' >toml.cpp
    from_one_file tomlplusplus toml.cpp -DTOML_HEADER_ONLY=0
    python3 cpp-httplib/split.py --out "$prefix/include"
    from_one_file cpp-httplib "$prefix/include/httplib.cc"
}

build() {
    export SEGUE_WINDOWS_LIBRARIES=$prefix CMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache
    list_sources
    for package in libogg libvorbis flac opus mpg123 lame libsndfile libsoxr libebur128 kissfft \
        libsdl2 pugixml utf8proc fmtlib nlohmann-json3 cli11 cpp-httplib; do
        unpack $package
    done
    build_audio
    build_text
}

mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
if [ ! -d "$result" ]; then
    echo "Building the libraries for Windows, once; the log is $work/log" >&2
    rm -rf "$work"
    mkdir -p "$prefix"
    cd "$work"
    trap '[ $? = 0 ] || tail -n 40 "$work/log" >&2' EXIT
    (build) >log 2>&1
    sed -i "s|$prefix|$result|g" "$prefix"/lib/pkgconfig/*.pc
    mv "$prefix" "$result"
    rm -rf "$work"
fi
echo "$result"
