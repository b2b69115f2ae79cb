"""Ten minutes of a real bank, with four streamed Vorbis stems and a post-exit, to 16-bit WAV."""

import filecmp
import shutil
import struct

import stems
from harness import SHARED, Bench, BenchmarkError, Command, dd

SECONDS = 600
RATE = 48000
BANKS = SHARED / "corpus/wwisecmake-2024-banks/soundbanks/Windows"
# A bank names an effect by this number. Segue passes the input of one that it does not know.
MATRIX_REVERB, UNKNOWN_EFFECT = (struct.pack("<I", plugin << 16 | 3) for plugin in (115, 9999))


def copy_banks(bench: Bench, name: str, effect: bytes) -> None:
    """Copies the banks, with `effect` in place of their reverb."""
    shutil.copytree(BANKS, bench.folder / name, copy_function=shutil.copyfile)
    for bank in (bench.folder / name).glob("*.bnk"):
        bank.write_bytes(bank.read_bytes().replace(MATRIX_REVERB, effect))


def vgmstream_render(bench: Bench, output: str) -> Command:
    """Layers the stems and loops them, with no overlap: less work than Segue does."""
    files = sorted((bench.folder / "dry").glob("Media/*.wem"))
    lines = [str(file.relative_to(bench.folder)) for file in files]
    lines += [f"group = L{len(files)} #@layer-v", f"commands = #E #f 0.0 #b {SECONDS}.0"]
    (bench.folder / "music.txtp").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return ["vgmstream-cli", "-o", output, "music.txtp"]


def run(bench: Bench) -> None:
    if not BANKS.is_dir():
        print(f"  skipped: {BANKS} does not exist; SEGUE_SHARED names the folder of the corpus")
        return
    copy_banks(bench, "dry", UNKNOWN_EFFECT)
    copy_banks(bench, "wet", MATRIX_REVERB)

    def segue(banks: str, output: str) -> Command:
        return [bench.segue, "render", banks, "-t", str(SECONDS), "--format", "s16", "-o", output]

    commands: dict[str, Command] = {
        "dd": dd("dd.wav", SECONDS * RATE * 4),
        "segue": segue("dry", "segue.wav"),
        "segue with the reverb": segue("wet", "segue with the reverb.wav"),
    }
    if shutil.which("vgmstream-cli"):
        commands["vgmstream"] = vgmstream_render(bench, "vgmstream.wav")
    else:
        print("  vgmstream-cli is not on the PATH, so it is not timed")
    times = bench.time(commands, before=lambda name: bench.remove(f"{name}.wav"))
    for name in commands.keys() - {"dd"}:
        stems.require_sound_to_the_end(bench, f"{name}.wav", SECONDS)
    if filecmp.cmp(bench.folder / "segue.wav", bench.folder / "segue with the reverb.wav",
                   shallow=False):
        raise BenchmarkError("the reverb changes nothing")

    second: Command = [bench.segue, "render", "wet", "-t", "1", "-o", "second.wav"]
    times |= bench.time({"first second": second, "a second at 5:00": [*second, "--from", "5:00"]},
                        before=lambda _: bench.remove("second.wav"))

    bench.ratio(times["segue"], times["dd"], at_most=3)
    bench.ratio(times["segue with the reverb"], times["dd"], at_most=6)
    bench.ratio(times["a second at 5:00"], times["first second"], at_most=3)
    if "vgmstream" in times:
        bench.ratio(times["vgmstream"], times["dd"])
        bench.ratio(times["vgmstream"], times["segue"], at_least=12)
    bench.memory(times["segue"], at_most=256)
    bench.memory(times["segue with the reverb"], at_most=256)
