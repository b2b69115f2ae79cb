"""A Wwise project that loops four 24-bit stereo stems, each tail ringing over the next pass."""

import re
from collections.abc import Sequence
from pathlib import Path

from harness import Bench, BenchmarkError
from wwise_xml import (children, named, object_list, properties, references, write_project,
                       write_work_unit)

RATE = 48000
LOOP_SECONDS = 64
TAIL_SECONDS = 3
STEMS = ("Bass", "Pad", "Lead", "Drums")
PROJECT = "Stems/Stems.wproj"
AUDIO = "Stems/Originals/SFX"
# ffmpeg is several times slower with its usual packets of 4 KiB.
FFMPEG_LOOP = ("-stream_loop", "-1", "-max_size", "196608")


def record(bench: Bench, file: str, seconds: int, hertz: int, rate: int = RATE) -> None:
    """Writes a stem of noise and a tone."""
    bench.call(["sox", "-R", "-r", str(rate), "-n", "-b", "24", "-c", "2", file, "synth",
                str(seconds), "pinknoise", "pinknoise", "synth", "sine", "mix", str(hertz),
                "vol", "0.2"])


def _track(stem: str, seconds: int) -> str:
    file = f"{stem}.wav"
    source = named("AudioFileSource", file,
                   f"<Language>SFX</Language><AudioFile>{file}</AudioFile>")
    trim = properties(EndTrimOffset=seconds * 1000)
    clip = named("MusicClip", f"{stem} clip", trim + named("AudioSourceRef", file))
    sequence = named("MusicTrackSequence", f"{stem} sequence", object_list("Clips", clip))
    return named("MusicTrack", stem, children(source) + object_list("Sequences", sequence))


def segment(name: str, stems: Sequence[str], seconds: int, tail_seconds: int) -> str:
    """It has a track for each of `stems`, which plays the WAV of that name."""
    exit_cue = properties(CueType=1, TimeMs=seconds * 1000)
    cues = object_list("Cues", named("MusicCue", f"{name} entry"),
                       named("MusicCue", f"{name} exit", exit_cue))
    tracks = (_track(stem, seconds + tail_seconds) for stem in stems)
    length = properties(EndPosition=(seconds + tail_seconds) * 1000)
    return named("MusicSegment", name, length + children(*tracks) + cues)


def _playlist(settings: str) -> str:
    theme = segment("Theme", STEMS, LOOP_SECONDS, TAIL_SECONDS)
    item = named("MusicPlaylistItem", "Item", properties(PlaylistItemType=1, LoopCount=0)
                 + references(Segment=named("ObjectRef", "Theme")))
    root = named("MusicPlaylistItem", "Root", children(item))
    links = references(OutputBus=named("ObjectRef", "Master Audio Bus"),
                       PlaylistRoot=f"<Custom>{root}</Custom>")
    return named("MusicPlaylistContainer", "Music", settings + links + children(theme))


def _moving_mix(project: Path) -> tuple[str, str]:
    """The playlist's and the bus's settings for a state fade, a low-pass and a limiter."""
    states = children(named("State", "Loud"), named("State", "Quiet"))
    write_work_unit(project, "States", "States", named(
        "StateGroup", "Mood", properties(DefaultTransitionTime=5) + states))
    offset = named("StateRef", "Quiet") + named("CustomState", "Offset", properties(Volume=-6))
    group = f"<StateGroupInfo>{named('StateGroupRef', 'Mood')}</StateGroupInfo>"
    state = (f"<StateInfo><StateGroupList>{group}</StateGroupList><CustomStateList>"
             f"<CustomState>{offset}</CustomState></CustomStateList></StateInfo>")
    limiter = named("Effect", "Limiter", properties(Threshold=-12),
                    'PluginName="Wwise Peak Limiter" CompanyID="0" PluginID="110" PluginType="3"')
    return properties(Lowpass=30) + state, references(Effect0=f"<Custom>{limiter}</Custom>")


def make_project(bench: Bench, *, moving_mix: bool = False) -> None:
    """Writes PROJECT, whose playlist is "Music", and its stems."""
    (bench.folder / AUDIO).mkdir(parents=True)
    for octave, stem in enumerate(STEMS):
        record(bench, f"{AUDIO}/{stem}.wav", LOOP_SECONDS + TAIL_SECONDS, 55 << octave)
    file = bench.folder / PROJECT
    write_project(file)
    playlist, bus = _moving_mix(file.parent) if moving_mix else ("", "")
    write_work_unit(file.parent, "Interactive Music Hierarchy", "InteractiveMusic",
                    _playlist(playlist))
    write_work_unit(file.parent, "Master-Mixer Hierarchy", "Busses",
                    named("Bus", "Master Audio Bus", bus))


def segue_render(bench: Bench, seconds: int, output: str) -> list[str | Path]:
    return [bench.segue, "render", PROJECT, "Music", "-t", f"{seconds}s", "--format", "s16",
            "-o", output]


def ffmpeg_render(bench: Bench, seconds: int, output: str, filters: str = "") -> list[str]:
    """Prepares ffmpeg's inputs, and returns its command. `filters` follow the mix.

    A looped input cannot overlap itself, so each stem comes as a body and a padded tail.
    """
    inputs = []
    for part, effects in (("body", f"trim 0 {LOOP_SECONDS}"),
                          ("tail", f"trim {LOOP_SECONDS} pad 0 {LOOP_SECONDS - TAIL_SECONDS}")):
        for stem in STEMS:
            bench.call(["sox", f"{AUDIO}/{stem}.wav", f"{stem}-{part}.wav", *effects.split()])
            inputs += [*FFMPEG_LOOP, "-i", f"{stem}-{part}.wav"]
    graph = (f"[4][5][6][7]amix=4:normalize=0,adelay={LOOP_SECONDS}s:all=1[tails];"
             f"[0][1][2][3][tails]amix=5:normalize=0{filters}")
    return ["ffmpeg", "-v", "error", *inputs, "-filter_complex", graph, "-t", str(seconds),
            "-c:a", "pcm_s16le", "-y", output]


def _level(bench: Bench, sox_words: Sequence[str]) -> float:
    """The RMS in dB of what sox makes of these words."""
    report = bench.call(["sox", *sox_words, "stats"])
    found = re.search(r"RMS lev dB\s+(\S+)", report)
    if not found:
        raise BenchmarkError(f"sox {' '.join(sox_words)} gives no level:\n{report}")
    return float(found[1])


def require_same_audio(bench: Bench, a: str, b: str, *, within_decibels: float) -> None:
    """Makes sure that two commands did the same job."""
    difference = _level(bench, ["-m", "-v", "1", a, "-v", "-1", b, "-n"])
    if difference > within_decibels:
        raise BenchmarkError(f"{a} and {b} differ by {difference} dB")


def require_sound_to_the_end(bench: Bench, file: str, seconds: int) -> None:
    """Makes sure that a command did not stop early or end in silence."""
    if _level(bench, [file, "-n", "trim", str(seconds - 1)]) < -60:
        raise BenchmarkError(f"{file} is silent in second {seconds}")
