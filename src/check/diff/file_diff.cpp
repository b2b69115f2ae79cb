#include "check/diff/file_diff.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "media/audio_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

MediaSource openWhole(const std::filesystem::path& path, MediaStore& media) {
    MediaSource source{toUtf8(path.filename()),
                       MediaFile{.path = toUtf8(path),
                                 .isWem = equalsIgnoringCase(toUtf8(path.extension()), ".wem")}};
    if (const auto& problem = media.info(source).problem) {
        throw Error(*problem);
    }
    return source;
}

void writeDifference(const Recording& difference, const FileDifference& found,
                     const std::filesystem::path& path) {
    const bool holdsFloats = equalsIgnoringCase(toUtf8(path.extension()), ".wav");
    OutputSpec spec{path, found.rate, holdsFloats ? SampleFormat::f32 : SampleFormat::s24,
                    difference.length};
    // If this fails, so does the writer, which says why.
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    for (const Parting& parting : found.audio.partings) {
        spec.labels.push_back({FramePos{} + (parting.range.begin - found.audio.range.begin),
                               fmt::format("Differs: {:.1f} dBFS", parting.level.value)});
    }
    const auto writer = createAudioWriter(spec);
    constexpr std::int64_t block = 1 << 15;
    std::vector<float> stereo;
    for (FramePos at; at.index < difference.length.count; at += Frames{block}) {
        stereo.resize(
            2 * static_cast<std::size_t>(std::min(block, difference.length.count - at.index)));
        difference.read(at, stereo);
        writer->write(at, stereo);
    }
    writer->finish();
}

/// From the older file if it has any, as a render does; else from the newer.
std::vector<std::string> markersBefore(const FileDifference& found, std::vector<CueMarker> markers,
                                       SampleRate markerRate, Frames shift) {
    for (CueMarker& marker : markers) {
        marker.at =
            FramePos{} + toFrames(toMilliseconds(marker.at, markerRate), found.rate) - shift;
    }
    std::vector<std::string> labels;
    for (const Parting& parting : found.audio.partings) {
        const auto next =
            std::ranges::upper_bound(markers, parting.range.begin, {}, &CueMarker::at);
        labels.push_back(next == markers.begin() ? "" : std::prev(next)->label);
    }
    return labels;
}

} // namespace

FileDifference compareFiles(const std::filesystem::path& older, const std::filesystem::path& newer,
                            const FileDiffOptions& options) {
    MediaStore media;
    const MediaSource olderSource = openWhole(older, media);
    const MediaSource newerSource = openWhole(newer, media);
    const SampleRate rate = media.info(olderSource).rate;
    const Recording first = recordingOf(olderSource, media, rate);
    const Recording second = recordingOf(newerSource, media, rate);

    const auto offset =
        options.offset ? toFrames(*options.offset, rate) : findOffset(first, second);
    FileDifference found{rate, first.length, second.length, offset.value_or(Frames{}),
                         offset.has_value()};
    found.audio = subtract(first, second, found.offset, rate, options.tolerance);
    found.aligned = found.aligned || found.audio.partings.empty();
    if (const auto damage = media.lateProblems(); !damage.empty()) {
        throw Error(damage.front());
    }

    const auto markers = readCueMarkers(older);
    found.markers = markers.empty() ? markersBefore(found, readCueMarkers(newer),
                                                    media.info(newerSource).rate, found.offset)
                                    : markersBefore(found, markers, rate, {});
    if (!options.output.empty()) {
        writeDifference(differenceOf(first, second, found.offset, found.audio.range), found,
                        options.output);
    }
    return found;
}

} // namespace segue
