"""`segue check` on all of Cube, against ffmpeg's loudness meter."""

import json
import sys
from pathlib import Path

from harness import SHARED, Bench, Command

METERED_SECONDS = 600


def make_project(bench: Bench) -> Path:
    """Cube with a tone for each of its WAVs, which the corpus lacks; else the example."""
    if not (SHARED / "corpus/cube-2022").is_dir():
        print(f"  {SHARED} has no Cube, so this checks the example; SEGUE_SHARED names the folder")
        return bench.build / "examples/lantern"
    bench.call([sys.executable, SHARED / "tools/stand_ins.py", SHARED / "corpus/cube-2022", "cube"])
    return bench.folder / "cube"


def run(bench: Bench) -> None:
    project = make_project(bench)
    ffmpeg = ["ffmpeg", "-v", "error", "-nostdin"]
    bench.call([*ffmpeg, "-f", "lavfi", "-i", f"anoisesrc=d={METERED_SECONDS}:r=48000:a=0.2",
                "-ac", "2", "noise.wav"])
    check: Command = [bench.segue, "check", project, "--no-cache", "--fail-on", "never"]
    times = bench.time(
        {
            # The shell keeps the JSON apart from the messages.
            "segue": ["sh", "-c", '"$@" --json > report.json', "sh", *check],
            "ebur128": [*ffmpeg, "-i", "noise.wav", "-af", "ebur128", "-f", "null", "-"],
        },
        runs=1,
    )
    report = json.loads((bench.folder / "report.json").read_text(encoding="utf-8"))
    judged = report["coverage"][0]["judged"]
    per_seam = times["segue"].seconds / judged
    per_metered_second = times["ebur128"].seconds / METERED_SECONDS
    bench.figure("seams judged", judged)
    bench.figure("ms for each seam, with the search and the cures", per_seam * 1000)
    bench.figure("seconds of ebur128 for each seam", per_seam / per_metered_second, at_most=4)
    bench.memory(times["segue"], at_most=1024)
