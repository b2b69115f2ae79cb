#!/usr/bin/python3
"""Makes a studio-sized Wwise project: bench/studio.py FOLDER [--tenth] [--troubled]

At full size it has 2,000 segments in 200 playlists under nested switch containers with 500 rules,
and 50,000 sounds with 5,000 events. Each segment and sound has a file of its own. The files are
hard links to a few recordings, so that they take little space.
"""

import argparse
import itertools
import math
import os
import struct
import wave
from pathlib import Path

from wwise_xml import (children, music_switch, named, object_list, pointer, properties, references,
                       write_work_unit)

WORLDS = 20
AREAS = ("Inside", "Outside")
MOODS = ("Calm", "Tense", "Fight", "Boss", "Won")
SEGMENTS = 10
SOUND_UNITS = 5
CONTAINERS = 50
SOUNDS = 10
LEVELS = 100

RATE = 48000
SEGMENT_SECONDS = 4
TAIL_SECONDS = 1
PROJECT = "Studio.wproj"
AUDIO = "Originals/SFX"
KEYS = (57, 59, 60, 62, 64, 65, 67)

_numbers = itertools.count(1)


def record(path: Path, key: int, seconds: int) -> None:
    """A note that swells over a second and dies away over its last, so that it overlaps itself."""
    step = 2 * math.pi * 440 * 2 ** ((key - 69) / 12) / RATE
    frames = seconds * RATE
    samples = (round(4000 * min(1, 8 * min(at, frames - 1 - at) / RATE) * math.sin(at * step))
               for at in range(frames))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, frames, "NONE", ""))
        file.writeframes(struct.pack(f"<{frames}h", *samples))


def _short_id() -> str:
    return f'ShortID="{next(_numbers) * 2654435761 % 2**30}"'


def _node(tag: str, name: str, body: str) -> str:
    return named(tag, name, body, _short_id())


def _rule(name: str, source: str = "", destination: str = "", exit_at: int = 7) -> str:
    sides = {"SourceContextObject": source, "DestinationContextObject": destination}
    settings = properties(SourceContextType=2 * bool(source), ExitSourceAt=exit_at,
                          DestinationContextType=2 * bool(destination), EnableSourceFadeOut=1)
    fade = named("MusicFade", f"{name} fade", properties(FadeTime=0.5, FadeOffset=0.5))
    return named("MusicTransition", name, settings
                 + references(**{side: pointer(to) for side, to in sides.items() if to})
                 + f"<TransitionInfo><SourceFadeOut>{fade}</SourceFadeOut></TransitionInfo>")


def _switch(name: str, group: str, targets: dict[str, str], rules: list[str], body: str) -> str:
    return music_switch(name, group, targets, rules, body, _short_id())


class Studio:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = 0
        (folder / AUDIO).mkdir(parents=True)
        (folder / "Recordings").mkdir()
        for key in KEYS:
            record(folder / f"Recordings/music{key}.wav", key, SEGMENT_SECONDS + TAIL_SECONDS)
            record(folder / f"Recordings/sound{key}.wav", key, 1)

    def source(self, name: str, kind: str, subfolder: str) -> str:
        self.files += 1
        (self.folder / AUDIO / subfolder).mkdir(exist_ok=True)
        os.link(self.folder / f"Recordings/{kind}{KEYS[self.files % len(KEYS)]}.wav",
                self.folder / AUDIO / subfolder / f"{name}.wav")
        return named("AudioFileSource", f"{name} source",
                     f"<Language>SFX</Language><AudioFile>{subfolder}\\{name}.wav</AudioFile>"
                     f'<MediaIDList><MediaID ID="{self.files}"/></MediaIDList>')

    def segment(self, name: str) -> str:
        clip = named("MusicClip", f"{name} clip",
                     properties(EndTrimOffset=(SEGMENT_SECONDS + TAIL_SECONDS) * 1000)
                     + named("AudioSourceRef", f"{name} source"))
        sequence = named("MusicTrackSequence", f"{name} sequence", object_list("Clips", clip))
        track = _node("MusicTrack", f"{name} track", references(OutputBus=pointer("Main"))
                      + children(self.source(name, "music", "Music"))
                      + object_list("Sequences", sequence))
        exit_cue = named("MusicCue", "Exit Cue",
                         properties(CueType=1, TimeMs=SEGMENT_SECONDS * 1000))
        return _node("MusicSegment", name, references(OutputBus=pointer("Main")) + children(track)
                     + object_list("Cues", named("MusicCue", "Entry Cue"), exit_cue))

    def playlist(self, name: str) -> str:
        segments = [f"{name}_{number}" for number in range(SEGMENTS)]
        items = (named("MusicPlaylistItem", f"{segment} item", properties(PlaylistItemType=1)
                       + references(Segment=pointer(segment))) for segment in segments)
        root = named("MusicPlaylistItem", f"{name} root",
                     properties(LoopCount=0) + children(*items))
        return _node("MusicPlaylistContainer", name,
                     references(OutputBus=pointer("Main"), PlaylistRoot=f"<Custom>{root}</Custom>")
                     + children(*map(self.segment, segments)))

    def area(self, name: str) -> str:
        """It has 11 rules."""
        targets = {mood: f"{name}_{mood}" for mood in MOODS}
        lists = list(targets.values())
        rules = [_rule(f"{name} any")] + [
            _rule(f"{source} {step}", source, lists[(at + step) % len(lists)], exit_at=2)
            for at, source in enumerate(lists) for step in (1, 2)]
        return _switch(name, "Mood", targets, rules, "".join(map(self.playlist, lists)))

    def add_music(self, world: str) -> None:
        targets = {area: f"{world}_{area}" for area in AREAS}
        inside, outside = targets.values()
        rules = [_rule(f"{world} any"), _rule(f"{world} out", inside, outside, exit_at=2),
                 _rule(f"{world} in", outside, inside)]
        music = _switch(world, "Area", targets, rules, self.area(inside) + self.area(outside))
        write_work_unit(self.folder, "Interactive Music Hierarchy", "InteractiveMusic", music,
                        world)

    def add_trouble(self) -> None:
        """A very wide switch container, and music that stops short of its exit cue."""
        levels = {f"Level{number}": f"Levels_{number}" for number in range(LEVELS)}
        group = named("SwitchGroup", "Level", children(*(named("Switch", v) for v in levels)))
        write_work_unit(self.folder, "Switches", "Switches", group, "Levels")
        music = _switch("Levels", "Level", levels, [_rule("Levels any")],
                        "".join(map(self.segment, levels.values())))
        write_work_unit(self.folder, "Interactive Music Hierarchy", "InteractiveMusic", music,
                        "Levels")
        self.add_events("Levels", ["Levels"])
        for key in KEYS[:2]:
            with open(self.folder / f"Recordings/music{key}.wav", "r+b") as file:
                lost = 2 * (TAIL_SECONDS * RATE + RATE // 10)
                file.seek(-lost, os.SEEK_END)
                file.write(bytes(lost))

    def add_sounds(self, unit: str) -> list[str]:
        """Returns the names of its containers."""
        pools = [f"{unit}_{number}" for number in range(CONTAINERS)]
        bus = references(Conversion=pointer("Default Conversion"), OutputBus=pointer("Main"))
        containers = (
            _node("RandomSequenceContainer", pool, properties(Volume=-3, Pitch=50) + bus + children(
                *(self.sound(f"{pool}_{number}", unit, bus) for number in range(SOUNDS))))
            for pool in pools)
        write_work_unit(self.folder, "Actor-Mixer Hierarchy", "AudioObjects",
                        _node("ActorMixer", unit, bus + children(*containers)), unit)
        return pools

    def sound(self, name: str, subfolder: str, bus: str) -> str:
        active = named("ActiveSource", f"{name} source", attributes='Platform="Linked"')
        return _node("Sound", name, properties(Volume=-1) + bus
                     + children(self.source(name, "sound", subfolder))
                     + f"<ActiveSourceList>{active}</ActiveSourceList>")

    def add_events(self, world: str, targets: list[str]) -> None:
        events = "".join(named("Event", f"Play_{target}", children(
            named("Action", f"{target} action", references(Target=pointer(target)))))
            for target in targets)
        write_work_unit(self.folder, "Events", "Events", events, world)


def make_project(folder: Path, worlds: int = WORLDS, *, troubled: bool = False) -> Path:
    """Returns the .wproj. Its first playlist is World0_Inside_Calm."""
    studio = Studio(folder)
    groups = "".join(named("SwitchGroup", group, children(*(named("Switch", v) for v in values)))
                     for group, values in (("Area", AREAS), ("Mood", MOODS)))
    write_work_unit(folder, "Switches", "Switches", groups)
    write_work_unit(folder, "Master-Mixer Hierarchy", "Busses", named("Bus", "Main"))
    for world in (f"World{number}" for number in range(worlds)):
        studio.add_music(world)
        pools = [pool for number in range(SOUND_UNITS)
                 for pool in studio.add_sounds(f"{world}_Sounds{number}")]
        studio.add_events(world, [world, *pools])
    if troubled:
        studio.add_trouble()
    (folder / PROJECT).write_text(
        '<WwiseDocument Type="Project" SchemaVersion="119"><ProjectInfo>'
        f"{named('Project', 'Studio')}</ProjectInfo></WwiseDocument>", encoding="utf-8")
    return folder / PROJECT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to make it; it must not hold one yet")
    parser.add_argument("--tenth", action="store_true", help="a tenth of the size")
    parser.add_argument("--troubled", action="store_true", help=Studio.add_trouble.__doc__)
    options = parser.parse_args()
    size = WORLDS // 10 if options.tenth else WORLDS
    print(make_project(options.folder, size, troubled=options.troubled))
