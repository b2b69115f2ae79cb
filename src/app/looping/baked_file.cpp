#include "app/looping/baked_file.hpp"

#include "app/checking/check_source.hpp"
#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "loops/finder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {

LoadedAudio loadAudio(const Source& file) {
    const auto refusal = [&](DiagnosticKind kind, std::string message, std::string cure) {
        return Error({.kind = kind,
                      .message = std::move(message),
                      .file = toUtf8(file.path()),
                      .cure = std::move(cure)});
    };
    if (file.kind() != SourceKind::audioFile) {
        throw refusal(DiagnosticKind::usage, "is not an audio file",
                      "for a loop of a project or a scene, use `segue render --loop`");
    }
    // An hour at 48 kHz, which takes 2 GB while it is baked.
    constexpr Frames mostFrames{172'800'000};
    MediaReader& reader = file.media().reader(file.score().media.front());
    if (const int channels = reader.info().channels; channels > 2) {
        throw refusal(DiagnosticKind::limit,
                      fmt::format("has {} channels, and loops are made in stereo", channels),
                      "mix it down first");
    }
    if (reader.info().length > mostFrames) {
        throw refusal(DiagnosticKind::limit, "is longer than the limit of an hour at 48 kHz",
                      "cut out the part that should loop");
    }
    LoadedAudio recording(reader, file.options().jobs);
    if (std::vector<Diagnostic> damage = file.media().lateProblems(); !damage.empty()) {
        // What is only a warning in a render would be baked into the new file.
        damage.front().severity = Severity::error;
        throw Error(damage.front());
    }
    return recording;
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
    // Findings speak of it by this name.
    const std::filesystem::path path = folder->path() / "the new file.wav";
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
            faults.push_back({.severity = finding.severity,
                              .kind = finding.kind,
                              .message = finding.message +
                                         (finding.measurement.empty() ? "" : ", ") +
                                         finding.measurement});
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
