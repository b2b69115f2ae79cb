#!/bin/bash
# Renders the examples into build/demo, then finds the faults planted in a copy of the project.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/demo

show() {
    printf '\n# %s\n$ build/segue %s\n' "$1" "${*:2}"
    build/segue "${@:2}"
}

show "Does the theme loop? There is a marker at each join." \
    render build/examples/lantern Story -t 1m -o build/demo/story.wav
show "How do the switches sound?" \
    render build/examples/lantern Music --cycle Gameplay=Story,Explore,Combat --every 20s -t 1m \
    -o build/demo/switches.wav
show "The same engine plays layered scenes." \
    render build/examples/storm/storm.toml -t 2m --at 40s knock --at 45s mood=uneasy \
    -o build/demo/storm.wav
show "Every seam in the project is judged." check build/examples/lantern

status=0
show "This copy has four mistakes in it." \
    check build/examples/lantern-faulty --report build/demo/report.html || status=$?
if [ $status != 1 ]; then
    echo "The check should have found errors there, and ended with status 1, not $status." >&2
    exit 1
fi

rm -rf build/demo/lantern-fixed
cp -r build/examples/lantern-faulty build/demo/lantern-fixed
SEGUE_CONFIG_DIR=build/demo/settings show "Their cures are applied to a copy, which is checked again." \
    fix build/demo/lantern-fixed --all
show "Now it passes." check build/demo/lantern-fixed --fail-on warning

rm -rf build/demo/lantern-faulty
cp -r build/examples/lantern-faulty build/demo/lantern-faulty
printf '\nThe audio and the report are in build/demo. To hear and cure those mistakes yourself, run:\n'
printf '  build/segue ui build/demo/lantern-faulty\n'
