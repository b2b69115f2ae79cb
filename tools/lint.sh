#!/bin/sh
# Runs clang-format and clang-tidy on the C and C++ code, with warnings as errors.
# Usage: tools/lint.sh [FOLDER...]   for example: tools/lint.sh src/mixer tests/mixer
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- .

git ls-files -z --cached --others --exclude-standard -- "$@" | grep -zE '\.(c|h|cpp|hpp)$' |
    xargs -0 -r clang-format-19 --dry-run --Werror

# One unit for each target, so that the standard headers are walked once a folder, not once a file.
# The engine's digest is one line that only a build writes.
cmake --preset lint >/dev/null
for folder; do
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build-lint/compile_commands.json |
        grep -F "/${folder#.}"
done | grep -v /engine_digest.cpp | sort -u |
    xargs -r -d '\n' -n 1 -P "${JOBS:-$(nproc)}" clang-tidy-19 -p build-lint --quiet
