#include "app/looping/baked_file.hpp"

#include "app/checking/check_source.hpp"
#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "loops/finder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {

namespace {

LoadedAudio loadWithinLimits(MediaReader& reader, int jobs) {
    // An hour at 48 kHz, which takes 2 GB while it is baked.
    constexpr Frames mostFrames{172'800'000};
    const MediaInfo& info = reader.info();
    if (info.channels > 2) {
        throw Error(
            {.kind = DiagnosticKind::limit,
             .message = fmt::format("has {} channels, and loops are made in stereo", info.channels),
             .cure = "mix it down first"});
    }
    if (info.length > mostFrames) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = "is longer than the limit of an hour at 48 kHz",
                     .cure = "cut out the part that should loop"});
    }
    return {reader, jobs};
}

} // namespace

LoadedAudio loadAudio(const Source& file) {
    if (file.kind() != SourceKind::audioFile) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "is not an audio file",
                     .file = toUtf8(file.path()),
                     .cure = "for a loop of a project or a scene, use `segue render --loop`"});
    }
    try {
        LoadedAudio recording =
            loadWithinLimits(file.media().reader(file.score().media.front()), file.options().jobs);
        if (const std::vector<Diagnostic> damage = file.media().lateProblems(); !damage.empty()) {
            throw Error(damage.front());
        }
        return recording;
    } catch (Error& error) {
        error.diagnostic.file = toUtf8(file.path());
        throw Error(error.diagnostic);
    }
}

void writeBaked(const BakedLoop& baked, SampleRate rate, const std::optional<Tempo>& tempo,
                const std::filesystem::path& path, SampleFormat format) {
    const auto& [stereo, loop, gain] = baked;
    OutputSpec spec{path, rate, format, loop.end - FramePos{}};
    spec.loop = loop;
    spec.tempo = tempo;
    const std::int64_t around = 2 * std::min(codecSurroundings, loop.length()).count;
    const auto start = stereo.begin() + 2 * loop.begin.index;
    spec.after.assign(start, start + around);
    spec.before.assign(stereo.end() - (loop.begin.index == 0 ? around : 0), stereo.end());
    const auto writer = createAudioWriter(spec);
    writer->write({}, stereo);
    writer->finish();
}

std::shared_ptr<const Source> bakedSource(const LoadedAudio& recording, const Loop& loop) {
    const auto folder = std::make_shared<TemporaryFolder>();
    const std::filesystem::path path = folder->path() / "loop.wav";
    writeBaked(bake(recording, loop), recording.rate(), loop.tempo, path, SampleFormat::f32);
    return {new Source(path), [folder](const Source* source) { delete source; }};
}

std::vector<Diagnostic> faultsAtWrap(const LoadedAudio& recording, const Loop& loop) {
    const auto baked = bakedSource(recording, loop);
    const CheckReport report = runCheck(checkSourceOf(*baked), {});
    std::vector<Diagnostic> faults;
    for (const Finding& finding : report.findings) {
        // These two lie in the audio, wherever it wraps.
        if (finding.needsWork() && finding.kind != DiagnosticKind::repeats &&
            finding.kind != DiagnosticKind::clip) {
            // Its file is a temporary one, and its cure is for that file.
            faults.push_back(
                {.severity = finding.severity, .kind = finding.kind, .message = finding.message});
        }
    }
    return faults;
}

std::vector<Loop> loopsOf(const LoadedAudio& recording, const LoopHints& hints, int jobs) {
    return findLoops(
        recording, hints, [&](const Loop& loop) { return faultsAtWrap(recording, loop).empty(); },
        jobs);
}

} // namespace segue
