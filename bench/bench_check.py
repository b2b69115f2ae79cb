"""`segue check` with all its judges: cold, after one edit, and to the first finding on the page.

It works on a copy of the faulty example. SEGUE_BENCH_PROJECT names the folder of another Wwise
project, with its audio.
"""

import itertools
import json
import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

from harness import Bench, BenchmarkError, Command

Json = dict[str, Any]
METERED_SECONDS = 600


def _typical_segment(project: Path, report: Json) -> tuple[Path, str]:
    """The work unit and the id of the segment that has the median number of judged seams."""
    units = {segment.get("ShortID"): path for path in sorted(project.rglob("*.wwu"))
             for segment in ElementTree.parse(path).iter("MusicSegment")}
    counts = Counter(side for seam in report["seams"] if seam["verdict"] != "not-judged"
                     for side in {str(seam["from"]), str(seam["to"])} if side in units)
    if not counts:
        raise BenchmarkError(f"no segment of {project.name} has a seam that can be judged")
    segment = sorted(counts, key=lambda side: (counts[side], side))[len(counts) // 2]
    return units[segment], segment


def _set_volume(unit: Path, short_id: str, decibels: float) -> None:
    tree = ElementTree.parse(unit)
    segment = next(one for one in tree.iter("MusicSegment") if one.get("ShortID") == short_id)
    properties = segment.find("PropertyList")
    if properties is None:
        properties = ElementTree.SubElement(segment, "PropertyList")
    for earlier in properties.findall("Property[@Name='Volume']"):
        properties.remove(earlier)
    ElementTree.SubElement(properties, "Property", Name="Volume", Type="Real64",
                           Value=f"{decibels:g}")
    tree.write(unit, encoding="utf-8", xml_declaration=True)


def _findings_at(request: Request) -> list[Json]:
    try:
        with build_opener(ProxyHandler({})).open(request) as reply:
            return list(json.load(reply)["findings"])
    except HTTPError:
        if request.data is None:  # It has nothing to show yet.
            return []
        raise


def _seconds_to_first_finding(bench: Bench, project: Path) -> float | None:
    """From asking for a cold check until the page's data has an error or a warning in the music."""
    command: Command = ["env", f"SEGUE_CACHE_DIR={bench.folder / 'page-cache'}", bench.segue,
                        "ui", "--no-open", project]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          encoding="utf-8") as server, ThreadPoolExecutor() as threads:
        try:
            assert server.stdout is not None
            route = urljoin(server.stdout.readline().strip(), "api/check")
            start = time.perf_counter()
            check = threads.submit(
                _findings_at, Request(route, b"{}", {"Content-Type": "application/json"}))
            while True:
                has_ended = check.done()
                if any(finding["severity"] != "note" and finding["kind"] != "missing-media"
                       for finding in _findings_at(Request(route))):
                    seconds = time.perf_counter() - start
                    check.result()
                    return seconds
                if has_ended:
                    check.result()
                    return None
                time.sleep(0.02)
        finally:
            server.send_signal(signal.SIGINT)


def run(bench: Bench) -> None:
    named = os.environ.get("SEGUE_BENCH_PROJECT")
    project = Path(shutil.copytree(named or bench.build / "examples/lantern-faulty",
                                   bench.folder / "project"))
    ffmpeg = ["ffmpeg", "-v", "error", "-nostdin"]
    bench.call([*ffmpeg, "-f", "lavfi", "-i", f"anoisesrc=d={METERED_SECONDS}:r=48000:a=0.2",
                "-ac", "2", "noise.wav"])
    cache = bench.folder / "cache"
    # The shell keeps the JSON apart from the messages.
    check: Command = ["sh", "-c", '"$@" --json > report.json', "sh", "env",
                      f"SEGUE_CACHE_DIR={cache}", bench.segue, "check", project,
                      "--fail-on", "never"]

    def report() -> Json:
        return dict(json.loads((bench.folder / "report.json").read_text(encoding="utf-8")))

    metering = [*ffmpeg, "-i", "noise.wav", "-af", "ebur128", "-f", "null", "-"]
    meter = bench.time({"ebur128": metering}, runs=1)["ebur128"]
    cold = bench.time({"cold check": check}, runs=3,
                      before=lambda _: shutil.rmtree(cache, ignore_errors=True))["cold check"]
    judged = report()["coverage"][0]["judged"]
    first = _seconds_to_first_finding(bench, project)

    unit, segment = _typical_segment(project, report())
    volumes = itertools.count(-0.25, -0.25)
    edited = bench.time({"after an edit": check}, runs=3,
                        before=lambda _: _set_volume(unit, segment, next(volumes)))["after an edit"]
    judged_again = judged - report()["coverage"][0]["cached"]

    bench.figure("seams judged", judged)
    bench.figure("seconds of ebur128 for each, with the search and the cures",
                 cold.seconds / judged / (meter.seconds / METERED_SECONDS))
    bench.figure("seams judged again after a change of one segment's volume", judged_again,
                 at_least=1)
    # The example has so few segments that one is at a large share of its seams.
    bench.ratio(edited, cold, at_most=0.25 if named else 1)
    if first is not None:
        bench.figure("s to the first finding on the page", first)
        bench.figure("  as a share of the cold check", first / cold.seconds)
    bench.memory(cold, at_most=1024)
