#!/usr/bin/env python3
"""Fails if a file under src/ includes a layer that its own may not use.

Usage: tools/lint_layers.py [SOURCE_FOLDER]
"""

import re
import sys
from functools import cache
from pathlib import Path

MODEL = {"base", "score", "timeline", "findings"}
ENGINE = {"readers", "writers", "analysis", "loops", "sequencer", "mixer", "check"}
FRONT = MODEL | {"media", "app", "reports"}

# What each folder may reach, directly or through the headers that it includes.
ALLOWED: dict[str, set[str]] = {
    "base": set(),
    "score": {"base"},
    "timeline": {"base", "score"},
    "findings": {"base", "score", "timeline"},
    "media": {"base"},
    "analysis": {"base", "media"},
    "loops": {"base", "media", "analysis"},
    "wwise": {"base"},
    "readers": {"base", "score"},
    "writers": {"base", "score", "readers"},
    "sequencer": {"base", "score", "timeline"},
    "mixer": {"base", "score", "timeline", "media"},
    "check": MODEL | {"media", "analysis", "sequencer", "mixer"},
    "app": MODEL | ENGINE | {"media"},
    "bridge": MODEL | {"media", "app", "wwise", "readers", "writers"},
    "reports": MODEL | {"media", "app"},
    "playback": FRONT,
    "capi": FRONT,
    "server": FRONT | {"bridge", "wwise"},
    "cli": FRONT | {"bridge", "wwise", "playback", "server"},
}


@cache
def includes_of(root: Path, file: str) -> list[str]:
    text = (root / file).read_text(encoding="utf-8")
    names = re.findall(r'^#include "([^"]+)"', text, re.MULTILINE)
    return [name for name in names if (root / name).is_file()]


def faults_of(root: Path, file: str) -> list[str]:
    layer = file.split("/")[0]
    if layer not in ALLOWED:
        return [f"{file}: {layer}/ is not in the table of layers"]
    faults = []
    paths = [[file]]
    seen = {file}
    for path in paths:
        for header in includes_of(root, path[-1]):
            if header in seen:
                continue
            seen.add(header)
            used = header.split("/")[0]
            if used == layer or used in ALLOWED[layer]:
                paths.append([*path, header])
            else:
                faults.append(f"{' -> '.join([*path, header])}: {layer} may not use {used}")
    return faults


def main(root: Path) -> int:
    files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.[ch]pp"))
    faults = [fault for file in files for fault in faults_of(root, file)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "src"))
