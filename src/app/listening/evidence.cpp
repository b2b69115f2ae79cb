#include "app/listening/evidence.hpp"

#include "check/cache/verdict_cache.hpp"
#include "check/music/segment_view.hpp"
#include "media/output/mix_meter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

constexpr int beatsAroundCue = 5;
constexpr int stepsAroundCue = 400;

const Node* segmentAtSeam(const Score& score, const Finding& finding) {
    const Seam seam = finding.example.value_or(Seam{});
    for (const Node* node : {score.node(seam.from), score.node(seam.to)}) {
        if (node != nullptr && node->as<Segment>()) {
            return node;
        }
    }
    return nullptr;
}

const Node* segmentOf(const Score& score, const Finding& finding) {
    for (const auto& [id, node] : score.nodes) {
        const Node* segment = node.as<Track>() ? score.node(node.parent) : &node;
        if (segment != nullptr && segment->as<Segment>() &&
            node.identity.label() == finding.object) {
            return segment;
        }
    }
    return segmentAtSeam(score, finding);
}

SegmentStems::Stem stemOf(const SegmentStems& segment, const AudioFeatures& sound) {
    SegmentStems::Stem stem;
    for (const Onset& onset : sound.onsets) {
        stem.attacks.push_back({onset.at, onset.strength});
    }
    for (std::size_t window = 0; window < stem.levels.size(); ++window) {
        for (int step = 0; step < stepsAroundCue; ++step) {
            const Milliseconds at = segment.windows.at(window) + segment.step * step;
            const Milliseconds end = at + std::max(segment.step, AudioFeatures::powerStep);
            stem.levels.at(window).push_back({powerToDecibels(sound.meanPower(at, end))});
        }
    }
    return stem;
}

std::vector<Decibels> curveOf(const Passage& passage, MediaStore& media, const Solo& solo,
                              Frames step) {
    PassageMixer mixer(passage, media, solo);
    MixMeter meter(passage.timeline.rate, MixMeter::Peak::skipped);
    std::vector<float> stereo(static_cast<std::size_t>(step.count) * 2);
    std::vector<Decibels> curve;
    for (FramePos at = passage.range.begin; at + step <= passage.range.end; at += step) {
        mixer.render(at, stereo);
        meter.add(stereo);
        curve.push_back(meter.momentary());
    }
    return curve;
}

} // namespace

bool isInSegment(const Score& score, const Finding& finding) {
    return segmentAtSeam(score, finding) != nullptr;
}

std::optional<SegmentStems> stemsOf(const Source& source, const Finding& finding) {
    const Score& score = source.score();
    const Node* node = segmentOf(score, finding);
    if (node == nullptr) {
        return std::nullopt;
    }
    const Segment& cues = *node->as<Segment>();
    const Milliseconds beat = node->clock.value.beat();
    SegmentStems segment{.name = node->identity.name,
                         .clock = node->clock.value,
                         .entry = cues.entry,
                         .exit = cues.exit,
                         .step = beat * (static_cast<double>(beatsAroundCue) / stepsAroundCue),
                         .windows = {cues.entry - beat * 1.5, cues.exit - beat * 3.5}};
    const std::vector<PlacedClip> clips = clipsOf(score, source.media(), *node);
    VerdictCache analysed({}, source.media());
    for (std::span rest = clips; !rest.empty();) {
        const PlacedClip& first = rest.front();
        const auto ofSubTrack = rest.first(std::ranges::count_if(rest, [&](const PlacedClip& clip) {
            return clip.track == first.track && clip.object.subTrack == first.object.subTrack;
        }));
        rest = rest.subspan(ofSubTrack.size());
        if (std::ranges::all_of(ofSubTrack,
                                [](auto& clip) { return clip.fileLength.count <= 0; })) {
            continue;
        }
        const std::string& name = first.track->identity.name;
        segment.stems.push_back(stemOf(segment, soundOf(score, analysed, ofSubTrack)));
        segment.stems.back().name = first.track->as<Track>()->subTracks.size() > 1
                                        ? fmt::format("{} {}", name, first.object.subTrack + 1)
                                        : name;
    }
    return segment;
}

LoudnessCurves loudnessAroundSeam(const Passage& passage, MediaStore& media) {
    // The filter of R 128 needs the treble.
    if (passage.focus == noIndex || passage.timeline.rate.hertz < 8000) {
        throw Error({.kind = DiagnosticKind::noSeam, .message = "this has no loudness curve"});
    }
    constexpr Milliseconds window{400};
    const SampleRate rate = passage.timeline.rate;
    const Frames step = toFrames(Milliseconds{50}, rate);
    const Mark& seam = passage.marks[passage.focus];
    LoudnessCurves curves{.from =
                              toMilliseconds(passage.range.begin - seam.at, rate) + window * 0.5,
                          .step = toMilliseconds(step, rate)};
    const std::array parts{std::pair(SeamSide::both, &curves.mix),
                           std::pair(SeamSide::outgoing, &curves.outgoing),
                           std::pair(SeamSide::incoming, &curves.incoming)};
    for (const auto& [side, curve] : std::span(parts).first(seam.sides ? parts.size() : 1)) {
        *curve = curveOf(passage, media, {passage.focus, side}, step);
        // Until the meter has a whole window, it reads low.
        const auto filling = std::lround(window.count / curves.step.count) - 1;
        curve->erase(curve->begin(),
                     curve->begin() + std::min<std::ptrdiff_t>(filling, std::ssize(*curve)));
    }
    return curves;
}

} // namespace segue
