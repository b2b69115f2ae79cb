"""Ten minutes of a real bank, with four streamed Vorbis stems and a post-exit, to 16-bit WAV."""

import shutil

from harness import SHARED, Bench, BenchmarkError, Command, dd

SECONDS = 600
RATE = 48000
BANKS = SHARED / "corpus/wwisecmake-2024-banks/soundbanks/Windows"


def vgmstream_render(bench: Bench, output: str) -> Command:
    """Layers the stems and loops them, with no overlap and no reverb: less work than Segue does."""
    stems = sorted((bench.folder / "banks").glob("Media/*.wem"))
    lines = [str(stem.relative_to(bench.folder)) for stem in stems]
    lines += [f"group = L{len(stems)} #@layer-v", f"commands = #E #f 0.0 #b {SECONDS}.0"]
    (bench.folder / "music.txtp").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return ["vgmstream-cli", "-o", output, "music.txtp"]


def run(bench: Bench) -> None:
    if not BANKS.is_dir():
        print(f"  skipped: {BANKS} does not exist; SEGUE_SHARED names the folder of the corpus")
        return
    shutil.copytree(BANKS, bench.folder / "banks", copy_function=shutil.copyfile)
    size = SECONDS * RATE * 4
    commands: dict[str, Command] = {
        "dd": dd("dd.wav", size),
        "segue": [bench.segue, "render", "banks", "-t", str(SECONDS), "--format", "s16",
                  "-o", "segue.wav"],
    }
    if shutil.which("vgmstream-cli"):
        commands["vgmstream"] = vgmstream_render(bench, "vgmstream.wav")
    else:
        print("  vgmstream-cli is not on the PATH, so it is not timed")
    times = bench.time(commands, before=lambda name: bench.remove(f"{name}.wav"))
    for name in commands:
        if not size <= (bench.folder / f"{name}.wav").stat().st_size < size + 65536:
            raise BenchmarkError(f"{name} did not write {SECONDS} s of 16-bit stereo")

    bench.ratio(times["segue"], times["dd"], at_most=4)
    if "vgmstream" in times:
        bench.ratio(times["vgmstream"], times["dd"])
        bench.ratio(times["vgmstream"], times["segue"], at_least=12)
    bench.memory(times["segue"], at_most=256)
