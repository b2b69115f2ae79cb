"""What the benchmarks share: timing commands in turns, and reporting ratios from one run."""

import math
import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("SEGUE_SHARED", ROOT.parent / "shared"))

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """A benchmark could not run, or its commands did not do the same job."""


@dataclass(frozen=True)
class Timing:
    """The wall and CPU time of a command's fastest run, and its highest peak memory."""

    name: str
    seconds: float
    cpu_seconds: float
    peak_mib: float


@dataclass
class Bench:
    """Each benchmark's run() gets one. `folder` is empty, on tmpfs, and removed afterwards."""

    build: Path
    folder: Path
    runs: int
    missed: list[str] = field(default_factory=list)

    @property
    def segue(self) -> Path:
        return self.build / "segue"

    def call(self, command: Command, statuses: Sequence[int] = (0,)) -> str:
        """Runs a command in the folder, and returns all that it printed."""
        if shutil.which(command[0]) is None:
            raise BenchmarkError(f"{command[0]} is missing; `make bench` installs or builds it")
        done = subprocess.run(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", check=False,
        )
        if done.returncode not in statuses:
            line = shlex.join(str(word) for word in command)
            raise BenchmarkError(f"{line} ended with {done.returncode}:\n{done.stdout[-2000:]}")
        return done.stdout

    def time(
        self,
        commands: Mapping[str, Command],
        *,
        runs: int | None = None,
        before: Callable[[str], object] | None = None,
        statuses: Sequence[int] = (0,),
    ) -> dict[str, Timing]:
        """Times commands in turns, so that a busy moment falls on all alike, and prints them.

        `runs` lowers the number of runs for slow commands. `before` is called with a command's
        name ahead of each of its runs, untimed.
        """
        samples: dict[str, list[Timing]] = {name: [] for name in commands}
        for _ in range(min(runs or self.runs, self.runs)):
            for name, command in commands.items():
                if before:
                    before(name)
                samples[name].append(self._time_once(name, command, statuses))
        timings = {}
        for name, taken in samples.items():
            best = min(taken, key=lambda timing: timing.seconds)
            peak = max(timing.peak_mib for timing in taken)
            timings[name] = Timing(name, best.seconds, best.cpu_seconds, peak)
            print(f"  {name:<36}{best.seconds:8.3f} s{best.cpu_seconds:8.2f} s CPU{peak:7.0f} MiB")
        return timings

    def _time_once(self, name: str, command: Command, statuses: Sequence[int]) -> Timing:
        # A child of ours would inherit this process's peak memory; a child of time(1) does not.
        usage = self.folder / ".usage"
        start = time.perf_counter()
        self.call(["time", "-q", "-f", "%U %S %M", "-o", usage, *command], statuses)
        seconds = time.perf_counter() - start
        user, system, peak_kib = map(float, usage.read_text(encoding="ascii").split())
        return Timing(name, seconds, user + system, peak_kib / 1024)

    def figure(
        self, label: str, value: float, *, at_least: float = -math.inf, at_most: float = math.inf
    ) -> None:
        """Prints a figure, and whether it meets its target if it has one."""
        bounds = [f"{word} {bound:g}" for word, bound in
                  (("at least", at_least), ("at most", at_most)) if math.isfinite(bound)]
        met = at_least <= value <= at_most
        verdict = f"  ({' and '.join(bounds)}: {'met' if met else 'MISSED'})" if bounds else ""
        print(f"  {label:<60}{value:9.2f}{verdict}")
        if not met:
            self.missed.append(label)

    def ratio(
        self, a: Timing, b: Timing, *, at_least: float = -math.inf, at_most: float = math.inf
    ) -> None:
        """Prints a's wall time as a multiple of b's."""
        self.figure(f"{a.name} / {b.name}", a.seconds / b.seconds,
                    at_least=at_least, at_most=at_most)

    def memory(self, timing: Timing, *, at_most: float = math.inf) -> None:
        self.figure(f"peak MiB of {timing.name}", timing.peak_mib, at_most=at_most)

    def remove(self, pattern: str) -> None:
        """Deletes outputs, so that the next run is not charged for freeing them."""
        for path in self.folder.glob(pattern):
            path.unlink()


def dd(output: str, size: int) -> Command:
    """Writes `size` bytes and does nothing else: the floor for any render."""
    return ["dd", "if=/dev/zero", f"of={output}", "bs=1M", f"count={size}", "iflag=count_bytes"]
