"""`segue loop` on a three-minute album track, against decoding it with ffmpeg."""

import json

from harness import Bench, Command

PASS_SECONDS = 76.8


def run(bench: Bench) -> None:
    ffmpeg = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
    bench.call([bench.segue, "render", bench.build / "examples/lantern", "Explore",
                "--rate", "44100", "-t", f"{PASS_SECONDS}s", "-o", "pass.wav"])
    bench.call([*ffmpeg, "-stream_loop", "2", "-i", "pass.wav", "-t", "180", "-af",
                "afade=t=out:st=170:d=10", "-b:a", "192k", "-map_chapters", "-1", "album.mp3"])
    find: Command = [bench.segue, "loop", "album.mp3"]
    times = bench.time(
        {
            "segue": ["sh", "-c", '"$@" --json > loops.json', "sh", *find],
            "decode": [*ffmpeg, "-i", "album.mp3", "-f", "null", "-"],
        }
    )
    best = json.loads((bench.folder / "loops.json").read_text(encoding="utf-8"))["loops"][0]
    error_ms = abs(best["seconds"] - PASS_SECONDS) * 1000
    ratio = times["segue"].seconds / times["decode"].seconds
    bench.figure("ms by which the period is off", error_ms, at_most=0.05)
    bench.figure("times ffmpeg's decode", ratio, at_most=2)
    bench.memory(times["segue"], at_most=256)
