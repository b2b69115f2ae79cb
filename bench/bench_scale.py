"""A studio-sized project and a tenth of it: loading, one render, a check and a second check."""

import json
import shutil
from pathlib import Path

import studio
from harness import Bench, Command, Timing

PLAYLIST = "World0_Inside_Calm"
# The full project is ten times the tenth. This leaves room for noise and for larger tables.
MOST_GROWTH = 13


def _check(bench: Bench, project: Path) -> Command:
    return ["env", f"SEGUE_CACHE_DIR={project.parent / 'cache'}", bench.segue, "check", project,
            "--fail-on", "never"]


def _replace_one_wav(project: Path, key: int) -> None:
    path = project.parent / studio.AUDIO / "Music" / f"{PLAYLIST}_3.wav"
    path.unlink()
    studio.record(path, key, studio.SEGMENT_SECONDS + studio.TAIL_SECONDS)


def _time_checks(bench: Bench, size: str, project: Path) -> dict[str, Timing]:
    cache = project.parent / "cache"
    times = bench.time({f"{size}: check": _check(bench, project)}, runs=3,
                       before=lambda _: shutil.rmtree(cache, ignore_errors=True))
    keys = iter(range(70, 80))
    times |= bench.time({f"{size}: second check": _check(bench, project)}, runs=3,
                        before=lambda _: _replace_one_wav(project, next(keys)))

    _replace_one_wav(project, next(keys))
    printed = bench.call([*_check(bench, project), "--json"])
    coverage = json.JSONDecoder().raw_decode(printed, printed.index("{"))[0]["coverage"][0]
    bench.figure(f"{size}: seams", coverage["judged"])
    bench.figure(f"{size}: seams judged again", coverage["judged"] - coverage["cached"])
    return times


def _measure(bench: Bench, size: str, worlds: int, *, troubled: bool = False) -> dict[str, Timing]:
    project = studio.make_project(bench.folder / size, worlds, troubled=troubled)
    loader = bench.build / "bench" / "load_project"
    times = bench.time({
        f"{size}: pugixml": [loader, "parse", project],
        f"{size}: load": [loader, "read", project],
        f"{size}: load, one thread": [loader, "read-serially", project],
        f"{size}: render": [bench.segue, "render", project, PLAYLIST, "-t", "2m", "-o", "out.wav"],
    })
    times |= _time_checks(bench, size, project)
    shutil.rmtree(project.parent)
    return {name.removeprefix(f"{size}: "): timing for name, timing in times.items()}


def run(bench: Bench) -> None:
    tenth = _measure(bench, "tenth", studio.WORLDS // 10)
    full = _measure(bench, "full", studio.WORLDS)
    bench.ratio(full["load"], full["pugixml"], at_most=2)
    bench.ratio(full["load, one thread"], full["pugixml"])
    for project in (full, _measure(bench, "troubled", studio.WORLDS, troubled=True)):
        bench.ratio(project["check"], project["second check"])
        bench.memory(project["check"], at_most=1024)
    for job in ("load", "render", "check", "second check"):
        bench.ratio(full[job], tenth[job], at_most=MOST_GROWTH)
        bench.figure(f"peak memory of {job}, full / tenth",
                     full[job].peak_mib / tenth[job].peak_mib, at_most=10)
