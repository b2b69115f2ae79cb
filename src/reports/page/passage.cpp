#include "reports/page/page_json.hpp"

#include "app/planning/silence.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

/// Some hours of the busiest music. More would only slow the page down.
constexpr std::size_t mostClipsShown = 100'000;

/// A position that is `never` does not fit a JavaScript number.
Json spanJson(FrameRange span) {
    constexpr std::int64_t largest = std::int64_t{1} << 48;
    return {std::min(span.begin.index, largest), std::min(span.end.index, largest)};
}

/// Each as gains at even steps, so that the page needs no copy of the curve shapes.
Json fadesJson(std::span<const Fade> fades) {
    constexpr std::int64_t steps = 12;
    Json list = Json::array();
    for (const Fade& fade : fades) {
        Json gains = Json::array({fade.from});
        for (std::int64_t step = 1; step <= steps; ++step) {
            const Frames offset{fade.range.length().count / steps * step};
            const double gain = step == steps ? fade.to : fade.gainAt(fade.range.begin + offset);
            gains.push_back(std::round(gain * 100) / 100);
        }
        list.push_back({{"span", spanJson(fade.range)}, {"gains", std::move(gains)}});
    }
    return list;
}

std::string_view roleName(SegmentPlay::Role role) {
    if (role == SegmentPlay::Role::music) {
        return "music";
    }
    return role == SegmentPlay::Role::stinger ? "stinger" : "transition";
}

Json segmentJson(const Score& score, const SegmentPlay& play, SampleRate rate) {
    const Node& node = *score.node(play.segment);
    const Clock& clock = node.clock.value;
    const Milliseconds authored = node.as<Segment>()->exit - node.as<Segment>()->entry;
    // The cues tell how playback speed has stretched it.
    const double framesPerMillisecond =
        authored.count > 0 && play.cues.end < never
            ? static_cast<double>(play.cues.length().count) / authored.count
            : rate.hertz / 1000.0;
    return {{"name", node.identity.name},
            {"role", roleName(play.role)},
            {"cues", spanJson(play.cues)},
            {"active", spanJson(play.active)},
            {"span", spanJson(play.audible)},
            {"fades", fadesJson(play.fades)},
            {"beat", clock.beat().count * framesPerMillisecond},
            {"beatsPerBar", clock.beatsPerBar}};
}

/// An audio file's one voice has no node.
Json trackJson(const Score& score, ShortId id, const Voice& voice) {
    const Node* node = score.node(id);
    const Node* segment = node != nullptr && node->as<Track>() ? score.node(node->parent) : nullptr;
    return {{"id", id},
            {"name", node != nullptr ? node->identity.name : voice.media->name},
            {"segment", segment != nullptr ? segment->identity.name : ""}};
}

Json marksJson(std::span<const Mark> marks) {
    Json list = Json::array();
    for (const Mark& mark : marks) {
        list.push_back({{"at", mark.at.index},
                        {"label", mark.label},
                        {"reason", mark.reason},
                        {"isSeam", mark.isSeam},
                        {"hasSides", mark.sides.has_value()},
                        {"loopOf", mark.loopOf}});
    }
    return list;
}

} // namespace

Json passageJson(const Score& score, MediaCatalog& media, const Passage& passage) {
    const Timeline& timeline = passage.timeline;
    const auto isHeard = [&](FrameRange span) {
        return !intersection(span, passage.range).empty();
    };

    Json segments = Json::array();
    std::map<std::size_t, std::size_t> segmentOfPlay;
    for (std::size_t index = 0; index < timeline.plays.size(); ++index) {
        if (isHeard(timeline.plays[index].audible)) {
            segmentOfPlay[index] = segments.size();
            segments.push_back(segmentJson(score, timeline.plays[index], timeline.rate));
        }
    }

    Json clips = Json::array();
    std::vector<Diagnostic> diagnostics = passage.diagnostics;
    Json tracks = Json::array();
    std::set<ShortId> listedTracks;
    for (std::size_t index = 0; index < timeline.voices.size(); ++index) {
        const Voice& voice = timeline.voices[index];
        if (!isHeard(voice.span)) {
            continue;
        }
        if (clips.size() == mostClipsShown) {
            diagnostics.push_back(
                {.severity = Severity::note,
                 .kind = DiagnosticKind::lanes,
                 .message = fmt::format("the lanes show the first {} clips", mostClipsShown)});
            break;
        }
        const ShortId track = passage.tracks.at(index);
        if (listedTracks.insert(track).second) {
            tracks.push_back(trackJson(score, track, voice));
        }
        const auto segment = segmentOfPlay.find(voice.play);
        const std::string_view problem = problemWordFor(media.info(*voice.media));
        clips.push_back(
            {{"name", voice.media->name},
             {"owner", voice.node != 0 ? score.nodeName(track) : ""},
             {"track", track},
             {"segment", segment != segmentOfPlay.end() ? Json(segment->second) : Json()},
             {"span", spanJson(voice.span)},
             {"fades", fadesJson(voice.fades)},
             {"problem", problem},
             {"isMissing", problem == "missing"}});
    }

    return {{"title", passage.title},
            {"rate", timeline.rate.hertz},
            {"span", spanJson(passage.range)},
            {"marks", marksJson(passage.marks)},
            {"focus", passage.focus != noIndex ? Json(passage.focus) : Json()},
            {"segments", std::move(segments)},
            {"tracks", std::move(tracks)},
            {"clips", std::move(clips)},
            {"silence", reasonForSilence(score, timeline, passage.range, media)},
            {"diagnostics", diagnosticListJson(diagnostics)}};
}

Json joinsJson(const Score& score, std::span<const Seam> seams) {
    Json list = Json::array();
    for (const Seam& seam : seams) {
        list.push_back({{"key", {seam.owner, seam.from, seam.to}},
                        {"title", describe(seam, score)},
                        {"container", score.nodeName(seam.owner)},
                        {"kind", nameOf(seam.kind)}});
    }
    return list;
}

} // namespace segue
