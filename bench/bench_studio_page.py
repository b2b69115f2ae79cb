"""The page and the report on a studio-sized project with hundreds of findings."""

import json

import studio
from harness import ROOT, Bench

PLAYLIST = "World0_Inside_Calm"


def run(bench: Bench) -> None:
    project = studio.make_project(bench.folder / "project", troubled=True).parent
    work_unit = project / "Interactive Music Hierarchy/World0.wwu"
    # A file of its own, so that saving it does not save all that are linked to it.
    wav = project / studio.AUDIO / "Music" / f"{PLAYLIST}_3.wav"
    recording = wav.read_bytes()
    wav.unlink()
    wav.write_bytes(recording)

    got = json.loads(bench.call(["env", f"SEGUE_BUILD={bench.build}", "node",
                                 ROOT / "web/bench/measure_studio.js", project, PLAYLIST,
                                 work_unit, wav]))

    bench.figure("ms from starting the program to the tree", got["open"])
    bench.figure("ms for a key in the search, worst", max(got["search"]), at_most=200)
    bench.figure("ms from selecting a playlist to its waveform", got["select"], at_most=1000)
    bench.figure("ms from a save to the new waveform, worst", max(got["saves"]), at_most=2000)
    bench.figure("ms from Cancel until the check has stopped", got["cancel"], at_most=1000)
    bench.figure("s from Check everything to the first finding", got["firstFinding"] / 1000)
    bench.figure("  to all of them, with their cures", got["check"] / 1000)
    bench.figure("  errors and warnings", got["findings"], at_least=500)
    bench.figure("ms from a click on a finding to sound, worst", max(got["clicks"]), at_most=200)
    bench.figure("ms to accept a finding", got["accept"], at_most=500)
    bench.figure("ms for a key in the findings' filter, worst", max(got["filter"]), at_most=200)
    bench.figure(f"ms to open a matrix of {studio.LEVELS} by {studio.LEVELS}", got["matrix"])
    bench.figure("s from the waveform of a saved WAV to new findings, worst",
                 max(got["rechecks"]) / 1000)
    bench.figure("elements on the page", got["elements"], at_most=8000)
    bench.figure("peak MiB of the server, over all the saves and checks", got["peakKib"] / 1024,
                 at_most=1024)
    bench.figure("s that --report adds to a check", got["writeReport"] / 1000)
    bench.figure("  MB of the report", got["reportBytes"] / 1e6)
    bench.figure("  s to open it", got["openReport"] / 1000)
