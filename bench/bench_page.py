"""The page in Chromium: from a click to sound, from a save to the waveform, and scrolling an hour.

It works on a copy of the example. SEGUE_BENCH_PROJECT and SEGUE_BENCH_TARGET name the folder of
another Wwise project, and some music in it.
"""

import json
import os
import shutil
import statistics
from pathlib import Path

from harness import ROOT, Bench


def run(bench: Bench) -> None:
    original = os.environ.get("SEGUE_BENCH_PROJECT", bench.build / "examples/lantern")
    target = os.environ.get("SEGUE_BENCH_TARGET", "Music")
    project = Path(shutil.copytree(original, bench.folder / "project"))

    printed = bench.call([bench.segue, "plan", project, target, "-t", "1m", "--json"], (0, 1))
    plan = json.JSONDecoder().raw_decode(printed, printed.index('{'))[0]
    heard = {voice["media"].casefold() for voice in plan["voices"]}
    if not heard:
        raise SystemExit(f"{target} plays nothing by itself; set SEGUE_BENCH_TARGET to other music")
    wav = next(path for path in project.rglob("*") if path.name.casefold() in heard)
    work_unit = max(project.rglob("*.wwu"), key=lambda path: path.stat().st_size)

    script = ROOT / "web/bench/measure.js"
    command = ["env", f"SEGUE_BUILD={bench.build}", "node", str(script), str(project), target]
    times = json.loads(bench.call([*command, str(work_unit), str(wav)]))

    for name, label, most in [
        ("markers", "a click on a marker to sound", 100),
        ("seams", "a click in the matrix to sound", 100),
        ("saves", "a save to the new waveform", 1000),
    ]:
        bench.figure(f"ms from {label}, median", statistics.median(times[name]))
        bench.figure(f"  the worst of {len(times[name])}", max(times[name]), at_most=most)
    late = sum(1 for interval in times["frames"] if interval > 25) / len(times["frames"])
    bench.figure("% of frames missed while scrolling an hour", 100 * late, at_most=5)
    bench.figure("  ms of the longest frame", max(times["frames"]))
