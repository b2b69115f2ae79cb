#include "analysis/hearing.hpp"
#include "check/judges/judges.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// The mix judge hears any hole of which it can see both edges.
constexpr Milliseconds longestHeardHole{2500};

/// Held down by a slider, a game parameter or a state for all of its length.
bool isMuted(const Voice& voice, const Timeline& timeline) {
    constexpr Decibels inaudible{-60};
    const bool isSteady = std::ranges::all_of(voice.decibels.terms, [&](const Control::Term& term) {
        return term.signal != voiceSeconds && timeline.signals[term.signal].isSteady(voice.span);
    });
    const auto valueOf = [&](SignalIndex signal) {
        return timeline.signals[signal].at(voice.span.begin);
    };
    return isSteady && voice.decibels.evaluate(valueOf) <= inaudible.value;
}

/// Where voices sound, without the silence at either end of their files.
class SoundingSpans {
public:
    SoundingSpans(const Timeline& timeline, MediaStore& media)
        : timeline_(timeline), media_(media) {}

    FrameRange of(const Voice& voice) {
        const auto& [info, own] = fileOf(*voice.media);
        if (info->problem || voice.loop) {
            return voice.span;
        }
        const auto inOutput = [&, hertz = info->rate.hertz](FramePos frame) {
            return voice.pace.frameOf(static_cast<double>((frame - voice.sourceOffset).index) *
                                      timeline_.rate.hertz / hertz);
        };
        return own.empty() ? own
                           : intersection(voice.span, {inOutput(own.begin), inOutput(own.end)});
    }

private:
    struct File {
        const MediaInfo* info = nullptr;
        FrameRange sounding;
    };

    /// An instrument plays a few files for hundreds of notes.
    const File& fileOf(const MediaSource& source) {
        File& file = files_[&source];
        if (file.info == nullptr) {
            file.info = &media_.info(source);
            file.sounding = file.info->problem ? FrameRange{} : media_.soundingRange(source);
        }
        return file;
    }

    const Timeline& timeline_;
    MediaStore& media_;
    std::map<const MediaSource*, File> files_;
};

/// The stretches that lie between `spans`, and last the one that follows them for ever.
std::vector<FrameRange> holesBetween(std::vector<FrameRange> spans) {
    std::ranges::sort(spans, {}, &FrameRange::begin);
    std::vector<FrameRange> holes;
    for (const FrameRange& span : spans) {
        if (holes.empty() || span.begin > holes.back().begin) {
            if (!holes.empty()) {
                holes.back().end = span.begin;
            }
            holes.push_back({span.end, never});
        }
        holes.back().begin = std::max(holes.back().begin, span.end);
    }
    return holes;
}

/// The silences that touch the join, its pre-entry or its post-exit. One never ends if the next
/// segment has yet to sound, or is a pause by design.
std::vector<FrameRange> holesAt(const Seam& seam, const Timeline& timeline, MediaStore& media) {
    const Join& join = timeline.joins.at(seam.join);
    FrameRange overlap{seam.at, seam.at};
    bool hasSounded = false;
    FramePos lastEntry;
    std::vector<FrameRange> spans;
    SoundingSpans sounding(timeline, media);
    for (const Voice& voice : timeline.voices) {
        const FrameRange span = sounding.of(voice);
        if (span.empty() || isMuted(voice, timeline)) {
            continue;
        }
        spans.push_back(span);
        hasSounded = hasSounded || (voice.play == join.from && span.begin < seam.at);
        lastEntry = voice.play == join.to ? std::max(lastEntry, span.begin) : lastEntry;
        overlap.begin = voice.play == join.to ? std::min(overlap.begin, span.begin) : overlap.begin;
        overlap.end = voice.play == join.from ? std::max(overlap.end, span.end) : overlap.end;
    }
    std::vector<FrameRange> holes;
    for (FrameRange hole : holesBetween(std::move(spans))) {
        if (hasSounded && hole.begin <= overlap.end && hole.end >= overlap.begin) {
            holes.push_back(
                {hole.begin, hole.end > std::max(lastEntry, overlap.end) ? never : hole.end});
        }
    }
    return holes;
}

Fault longGap(Frames offset, Milliseconds length, std::string measurement) {
    return {.kind = DiagnosticKind::gap,
            .audibility = 3,
            .offset = offset,
            .amount = length,
            .message = "a long gap",
            .measurement = std::move(measurement)};
}

std::optional<Fault> holeBetweenSegments(const PlayedSeam& played) {
    const Seam& seam = played.seam;
    const SampleRate rate = played.timeline.rate;
    const FramePos exit = played.timeline.plays.at(played.timeline.joins.at(seam.join).to).cues.end;
    std::vector<FrameRange> holes = holesAt(seam, played.timeline, played.media);
    if (!holes.empty() && holes.back().end > seam.at + toFrames(judgedReach, rate) &&
        exit < never) {
        played.playOn(toMilliseconds(exit - seam.at, rate) + judgedReach);
        holes = holesAt(seam, played.timeline, played.media);
    }
    std::erase_if(holes, [](const FrameRange& hole) { return hole.end >= never; });
    if (holes.empty()) {
        return std::nullopt;
    }
    const FrameRange hole = std::ranges::max(holes, {}, &FrameRange::length);
    std::vector<FrameRange> spans;
    std::ranges::transform(played.timeline.voices, std::back_inserter(spans), &Voice::span);
    Milliseconds withNoClip;
    for (const FrameRange& vacant : holesBetween(std::move(spans))) {
        withNoClip = withNoClip + toMilliseconds(intersection(vacant, hole).length(), rate);
    }
    const Milliseconds length = toMilliseconds(hole.length(), rate);
    const bool lacksClip = withNoClip >= Milliseconds{20};
    if (length < (lacksClip ? Milliseconds{250} : longestHeardHole)) {
        return std::nullopt;
    }
    Fault fault = longGap(
        hole.begin - seam.at, length,
        fmt::format("{:.2f} s of silence, {}", length.seconds(),
                    lacksClip ? fmt::format("with no clip for {:.2f} s of it", withNoClip.seconds())
                              : "inside the audio files"));
    // Composers do leave air between pieces, but then in the audio, or for more than a few bars.
    if (lacksClip && length >= fromSeconds(1) && length <= fromSeconds(8)) {
        fault.severity = Severity::error;
        fault.audibility = powerToDecibels(length.count);
    }
    fault.blame =
        seam.at - hole.begin >= hole.end - seam.at ? SeamSide::outgoing : SeamSide::incoming;
    return fault;
}

std::optional<Fault> holeAtWrap(const PlayedSeam& played) {
    const Voice& voice = played.timeline.voices.at(played.seam.voice);
    if (!voice.loop) {
        return std::nullopt;
    }
    const FrameRange loop = voice.loop->region;
    const FrameRange sounding = intersection(loop, played.media.soundingRange(*voice.media));
    const auto heardAs = [&](Frames frames) {
        return toMilliseconds(frames, played.media.info(*voice.media).rate) *
               (1 / voice.pace.stepAt(played.seam.at).speed);
    };
    const Milliseconds before = heardAs(loop.end - sounding.end);
    const Milliseconds after = heardAs(sounding.begin - loop.begin);
    const Milliseconds shortest =
        std::clamp(heardAs(loop.length()) * 0.5, Milliseconds{400}, longestHeardHole);
    // A sound that lies between two silences was spaced out on purpose.
    if (sounding.empty() || (before >= shortest) == (after >= shortest)) {
        return std::nullopt;
    }
    return longGap(-toFrames(before, played.timeline.rate), before + after,
                   fmt::format("{:.2f} s of silence", (before + after).seconds()));
}

} // namespace

std::optional<Fault> findHole(const PlayedSeam& played) {
    const Seam& seam = played.seam;
    if (seam.kind == Seam::Kind::soundLoop) {
        return holeAtWrap(played);
    }
    const bool joinsSegments = seam.kind <= Seam::Kind::bridgeOut && seam.from != 0 && seam.to != 0;
    return joinsSegments ? holeBetweenSegments(played) : std::nullopt;
}

} // namespace segue
