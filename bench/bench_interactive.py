"""Ten minutes of random playlists with a crossfade every 47 s, to 16-bit WAV."""

import stems
from harness import Bench, BenchmarkError, Command, dd
from wwise_xml import (children, music_switch, named, pointer, properties, references,
                       write_project, write_work_unit)

SECONDS = 600
SEGMENTS = 4
SEGMENT_SECONDS = 24
TAIL_SECONDS = 2
CROSSFADE_SECONDS = 2
CHANGE_SECONDS = 47
PLAYLISTS = {"Low": "Calm", "High": "Fight"}
CHANGES = ["Music", "--cycle", f"Mood={','.join(PLAYLISTS)}", "--every", f"{CHANGE_SECONDS}s",
           "-t", f"{SECONDS}s"]


def files_of(segment: str) -> list[str]:
    return [f"{segment}-{stem}" for stem in stems.STEMS]


def playlist(name: str) -> str:
    """Plays its segments at random, for ever."""
    segments = [f"{name}{number}" for number in range(SEGMENTS)]
    items = (named("MusicPlaylistItem", f"{segment} item", properties(PlaylistItemType=1)
                   + references(Segment=pointer(segment))) for segment in segments)
    root = named("MusicPlaylistItem", f"{name} root",
                 properties(PlayMode=3, LoopCount=0) + children(*items))
    return named("MusicPlaylistContainer", name,
                 references(PlaylistRoot=f"<Custom>{root}</Custom>")
                 + children(*(stems.segment(segment, files_of(segment), SEGMENT_SECONDS,
                                            TAIL_SECONDS) for segment in segments)))


def crossfade() -> str:
    """At the next bar, to the same time in the other playlist."""
    fade_out = named("MusicFade", "Out", properties(
        FadeType=1, FadeTime=CROSSFADE_SECONDS, FadeOffset=CROSSFADE_SECONDS, FadeCurve=4))
    fade_in = named("MusicFade", "In", properties(FadeTime=CROSSFADE_SECONDS, FadeCurve=4))
    return named("MusicTransition", "Crossfade",
                 properties(ExitSourceAt=2, DestinationJumpPositionPreset=1,
                            EnableSourceFadeOut=1, EnableDestinationFadeIn=1)
                 + f"<TransitionInfo><SourceFadeOut>{fade_out}</SourceFadeOut>"
                 f"<DestinationFadeIn>{fade_in}</DestinationFadeIn></TransitionInfo>")


def make_project(bench: Bench, name: str, rates: list[int]) -> None:
    """The segments of each playlist take `rates` in turn. Each stem has a file of its own."""
    folder = bench.folder / name
    (folder / "Originals/SFX").mkdir(parents=True)
    for piece in PLAYLISTS.values():
        for number in range(SEGMENTS):
            for octave, file in enumerate(files_of(f"{piece}{number}")):
                stems.record(bench, f"{name}/Originals/SFX/{file}.wav",
                             SEGMENT_SECONDS + TAIL_SECONDS, (55 + 5 * number) << octave,
                             rates[number % len(rates)])
    write_project(folder / f"{name}.wproj")
    write_work_unit(folder, "Switches", "Switches", named(
        "SwitchGroup", "Mood", children(*(named("Switch", mood) for mood in PLAYLISTS))))
    write_work_unit(folder, "Master-Mixer Hierarchy", "Busses", named("Bus", "Main"))
    write_work_unit(folder, "Interactive Music Hierarchy", "InteractiveMusic", music_switch(
        "Music", "Mood", PLAYLISTS, [crossfade()], "".join(map(playlist, PLAYLISTS.values()))))
    if bench.call([bench.segue, "plan", name, *CHANGES]).count("Transition:") != (
            SECONDS // CHANGE_SECONDS):
        raise BenchmarkError(f"the project {name} does not change its music at every request")


def ffmpeg(project: str, resampler: str = "") -> Command:
    """Loops four stems, two from each of two segments, with no overlap and no crossfade."""
    words = ["ffmpeg", "-v", "error"]
    for file in files_of("Calm0")[:2] + files_of("Calm1")[2:]:
        words += [*stems.FFMPEG_LOOP, "-i", f"{project}/Originals/SFX/{file}.wav"]
    graph = (f"[2][3]amix=2:normalize=0,aresample={stems.RATE}{resampler}[others];"
             "[0][1][others]amix=3:normalize=0")
    return [*words, "-filter_complex", graph, "-t", str(SECONDS), "-c:a", "pcm_s16le", "out.wav"]


def run(bench: Bench) -> None:
    make_project(bench, "same", [stems.RATE])
    make_project(bench, "mixed", [stems.RATE, 44100])
    size = SECONDS * stems.RATE * 4

    def segue(project: str, *options: str) -> Command:
        return [bench.segue, "render", project, *CHANGES, *options, "--format", "s16",
                "-o", "out.wav"]

    # Each job's two commands, and its target in times dd.
    jobs = {
        "one rate": (segue("same"), ffmpeg("same"), 2.5),
        "mixed rates": (segue("mixed"), ffmpeg("mixed"), 4),
        "best resampling": (segue("mixed", "--resample", "best"),
                            ffmpeg("mixed", ":resampler=soxr"), 6),
    }

    def check_and_remove_output(_: str) -> None:
        if (bench.folder / "out.wav").exists():
            stems.require_sound_to_the_end(bench, "out.wav", SECONDS)
        bench.remove("*.wav")

    times = bench.time(
        {"dd": dd("dd.wav", size)} | {f"segue, {name}": job[0] for name, job in jobs.items()},
        before=check_and_remove_output)
    times |= bench.time({f"ffmpeg, {name}": job[1] for name, job in jobs.items()}, runs=2,
                        before=check_and_remove_output)
    check_and_remove_output("")
    for name, (_, _, target) in jobs.items():
        bench.ratio(times[f"segue, {name}"], times["dd"], at_most=target)
        bench.ratio(times[f"ffmpeg, {name}"], times["dd"])
        bench.memory(times[f"segue, {name}"], at_most=256)
