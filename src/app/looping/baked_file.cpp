#include "app/looping/baked_file.hpp"

#include "app/checking/check_source.hpp"
#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "loops/finder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {

bool canBeLooped(const Source& file) {
    // An hour at 48 kHz, which takes 2 GB while it is baked.
    constexpr Frames mostFrames{172'800'000};
    const MediaInfo& info = file.media().info(file.score().media.front());
    return info.channels <= 2 && info.length <= mostFrames;
}

LoadedAudio loadAudio(const Source& file) {
    MediaReader& reader = file.media().reader(file.score().media.front());
    const MediaInfo& info = reader.info();
    if (!canBeLooped(file)) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = info.channels > 2
                                    ? fmt::format("has {} channels, and loops are made in stereo",
                                                  info.channels)
                                    : "is longer than the limit of an hour at 48 kHz",
                     .file = toUtf8(file.path()),
                     .cure = info.channels > 2 ? "mix it down first"
                                               : "cut out the part that should loop"});
    }
    return {reader, file.options().jobs};
}

Decibels writeBaked(const LoadedAudio& recording, const Loop& loop,
                    const std::filesystem::path& path, SampleFormat format) {
    std::vector<float> stereo = bake(recording, loop);
    const auto [lowest, highest] = std::ranges::minmax(stereo);
    const float peak = std::max(-lowest, highest);
    const float gain = peak > 1 ? 0.999F / peak : 1;
    std::ranges::for_each(stereo, [gain](float& sample) { sample *= gain; });

    const Frames intro = loop.range.begin - loop.first;
    OutputSpec spec{path, recording.rate(), format, intro + loop.range.length()};
    spec.loop = {FramePos{} + intro, FramePos{} + spec.length};
    spec.tempo = loop.tempo;
    const std::int64_t around = 2 * std::min(codecSurroundings, loop.range.length()).count;
    spec.after.assign(stereo.begin() + 2 * intro.count, stereo.begin() + 2 * intro.count + around);
    spec.before.assign(stereo.end() - (intro.count == 0 ? around : 0), stereo.end());
    const auto writer = createAudioWriter(spec);
    writer->write({}, stereo);
    writer->finish();
    return toDecibels(gain);
}

std::shared_ptr<const Source> bakedSource(const LoadedAudio& recording, const Loop& loop) {
    const auto folder = std::make_shared<TemporaryFolder>();
    const std::filesystem::path path = folder->path() / "loop.wav";
    writeBaked(recording, loop, path, SampleFormat::f32);
    return {new Source(path), [folder](const Source* source) { delete source; }};
}

bool hasCleanWrap(const Source& baked) {
    return std::ranges::none_of(
        runCheck(checkSourceOf(baked), {}).findings, [](const Finding& finding) {
            // These two lie in the audio, wherever it wraps.
            return finding.needsWork() && finding.kind != DiagnosticKind::repeats &&
                   finding.kind != DiagnosticKind::clip;
        });
}

std::vector<Loop> loopsOf(const LoadedAudio& recording, const LoopHints& hints, int jobs) {
    return findLoops(
        recording, hints,
        [&](const Loop& loop) { return hasCleanWrap(*bakedSource(recording, loop)); }, jobs);
}

} // namespace segue
