#include "check/markers.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "check/audio/faults.hpp"
#include "media/cue_markers.hpp"
#include "mixer/mixer.hpp"

#include <fmt/format.h>

#include <map>

namespace segue {

std::vector<Seam> markerSeams(const CheckSource& source) {
    const MediaSource& audio = source.score.media.at(0);
    const MediaInfo& info = source.media.info(audio);
    if (info.problem) {
        throw Error(*info.problem);
    }
    const std::filesystem::path path = toPath(std::get<MediaFile>(audio.content).path);
    const FrameRange whole{FramePos{}, FramePos{} + info.length};
    // Markers on one frame, such as a transition and its entry, are one seam.
    std::map<FramePos, std::string> labels;
    for (const CueMarker& marker : readCueMarkers(path)) {
        // Editors mark a loop's ends too, and those are judged as its wrap.
        const bool marksLoop = info.loop && (marker.at == info.loop->begin ||
                                             std::abs((marker.at - info.loop->end).count) <= 1);
        if (whole.contains(marker.at) && !marksLoop) {
            std::string& label = labels[marker.at];
            label += (label.empty() || marker.label.empty() ? "" : ", ") + marker.label;
        }
    }
    // Nothing is joined on the first frame.
    if (labels.size() == 1) {
        labels.erase(whole.begin);
    }
    std::vector<Seam> seams;
    for (const auto& [at, label] : labels) {
        const std::string key = fmt::format("marker/{}/{}", toUtf8(path.filename()), at.index);
        seams.push_back({.kind = Seam::Kind::marker,
                         .key = key,
                         .family = key,
                         .place = label.empty() ? "marker" : label,
                         .recipe = {.rate = info.rate},
                         .at = at});
    }
    return seams;
}

bool areJoinMarkers(std::span<const Seam> markers) {
    constexpr std::array kinds{"Entry: ",   "Switch: ", "Transition: ", "Loop: ",   "Shot: ",
                               "Stinger: ", "Cue: ",    "Seam: ",       "Differs: "};
    return !markers.empty() && std::ranges::all_of(markers, [&](const Seam& marker) {
        return marker.place == "Entry" || equalsIgnoringCase(marker.place, "seam") ||
               std::ranges::any_of(
                   kinds, [&](const char* kind) { return marker.place.starts_with(kind); });
    });
}

void readStereo(const CheckSource& source, FramePos from, std::span<float> stereo) {
    const MediaSource& audio = source.score.media.at(0);
    const MediaInfo& info = source.media.info(audio);
    if (info.channels == 2) {
        source.media.reader(audio).read(from, stereo);
        return;
    }
    const Timeline timeline = timelineOfFile(audio, info, info.rate);
    Mixer(timeline, source.media).render(from, stereo);
}

std::vector<Fault> judgeMarker(const CheckSource& source, const Seam& seam) {
    const MediaInfo& info = source.media.info(source.score.media.at(0));
    Excerpt audio(
        info.rate, seam.at, {FramePos{}, FramePos{} + info.length},
        [&](FramePos from, std::span<float> stereo) { readStereo(source, from, stereo); });
    std::vector<Fault> faults = judgeAudio(audio);
    // A rise is what a one-shot or a stinger is for, and what follows the file's first pickup.
    const bool isOverlay = seam.place.starts_with("Shot: ") || seam.place.starts_with("Stinger: ");
    const bool isOpening =
        seam.place.starts_with("Entry: ") && -audio.first() < audio.frames(judgedReach.count);
    std::erase_if(faults, [&](const Fault& fault) {
        const bool rises = fault.kind == DiagnosticKind::level && fault.level().value > 0;
        return (isOverlay && (rises || fault.kind == DiagnosticKind::gap)) || (isOpening && rises);
    });
    return faults;
}

} // namespace segue
