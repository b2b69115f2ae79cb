// What goes wrong while two segments sound together.

#include "analysis/key.hpp"
#include "analysis/spectrum.hpp"
#include "base/simd.hpp"
#include "base/text.hpp"
#include "check/judges/judges.hpp"
#include "check/judges/seam_mix.hpp"
#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

constexpr Milliseconds crossfadeStep{25};

/// The two plays of a join that fades the one out and the other in.
struct Crossfade {
    const SegmentPlay& out;
    const SegmentPlay& in;
    /// From the start of the first fade to the end of the last.
    FrameRange range;
    Frames step;

    /// The playlist may go on to its next segment under the fade.
    double outGain(FramePos at) const { return fadedGain(out.fades, at); }
    double inGain(FramePos at) const {
        return at >= in.audible.begin ? fadedGain(in.fades, at) : 0;
    }

    /// From the first to the last step at which `holds` does.
    FrameRange where(const auto& holds) const {
        FrameRange found{never, FramePos{}};
        for (FramePos at = range.begin; at < range.end; at += step) {
            found = holds(outGain(at), inGain(at))
                        ? FrameRange{std::min(found.begin, at), at + step}
                        : found;
        }
        return found;
    }
};

std::optional<Crossfade> crossfadeAt(const PlayedSeam& played) {
    const Seam& seam = played.seam;
    if (!seam.isBetweenSegments() || seam.from == nothing || seam.to == nothing) {
        return std::nullopt;
    }
    const Join& join = played.timeline.joins.at(seam.join);
    const SegmentPlay& out = played.timeline.plays.at(join.from);
    const SegmentPlay& in = played.timeline.plays.at(join.to);
    const auto down = std::ranges::find(out.fades, 0.0, &Fade::to);
    const auto up = std::ranges::find(in.fades, 0.0, &Fade::from);
    if (down == out.fades.end() || up == in.fades.end()) {
        return std::nullopt;
    }
    return Crossfade{
        out,
        in,
        {std::min(down->range.begin, up->range.begin), std::max(down->range.end, up->range.end)},
        toFrames(crossfadeStep, played.timeline.rate)};
}

/// One side of a crossfade, with the time in its segment at which the two are mixed.
struct MixedSide {
    AudioFeatures sound;
    Milliseconds from;
};

MixedSide sideOfCrossfade(const PlayedSeam& played, const SegmentPlay& play, FramePos from) {
    const Node& node = played.score.nodes.at(play.segment);
    return {soundOf(played.score, played.cache, clipsOf(played.score, played.media, node)),
            node.as<Segment>()->entry +
                toMilliseconds(from - play.cues.begin, played.timeline.rate)};
}

/// By how much the incoming beats miss the outgoing ones, on average.
std::optional<Milliseconds> flamBetween(const MixedSide& out, const MixedSide& in,
                                        Milliseconds length) {
    // A beat is found in more music than the overlap has.
    constexpr Milliseconds context{6000};
    const auto pulseAround = [&](const MixedSide& side) {
        return pulseOf(
            onsetsBetween(side.sound, side.from - context, side.from + length + context));
    };
    const std::optional<Pulse> first = pulseAround(out);
    const std::optional<Pulse> second = pulseAround(in);
    if (!first || !second || std::min(first->clarity, second->clarity) < 0.7) {
        return std::nullopt;
    }
    const Pulse& fine = first->step < second->step ? *first : *second;
    const Pulse& coarse = first->step < second->step ? *second : *first;
    // Steps that are a half or a third apart make a rhythm.
    const Milliseconds grid = fine.step.count > 180 ? fine.step * 0.5 : fine.step;
    double sum = 0;
    int count = 0;
    for (Milliseconds at = context - offGrid(context - coarse.phase, coarse.step);
         at < context + length; at = at + coarse.step, ++count) {
        sum += std::abs(offGrid(at - fine.phase, grid).count);
    }
    // Two hits are heard as two from about 20 ms apart (Hirsh 1959).
    return count >= 3 && sum / count >= 22 ? std::optional(Milliseconds{sum / count})
                                           : std::nullopt;
}

std::vector<float> monoOf(Excerpt audio, FrameOffset from, FrameOffset to) {
    const std::span<const float> stereo = audio.stereo(from, to);
    std::vector<float> mono(stereo.size() / 2);
    for (std::size_t at = 0; at < mono.size(); ++at) {
        mono[at] = stereo[2 * at] + stereo[2 * at + 1];
    }
    return mono;
}

/// The two sides of a window, where both are faded.
struct Overlap {
    std::vector<Voice> out;
    std::vector<Voice> in;
    /// Where the product of their gains is highest, and the sum of those gains.
    FrameOffset at = 0;
    double product = 0;
    double sum = 0;
};

Overlap overlapIn(const SeamWindow& window) {
    Overlap overlap;
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        if (window.parts[index].meets && window.parts[index].side != SeamSide::both &&
            !voice.fades.empty()) {
            (window.parts[index].side == SeamSide::outgoing ? overlap.out : overlap.in)
                .push_back(voice);
        }
    }
    const auto levelOf = [](std::span<const Voice> voices, FramePos at) {
        double gain = 0;
        for (const Voice& voice : voices) {
            gain = std::max(gain, voice.span.contains(at) ? fadedGain(voice.fades, at) : 0);
        }
        return gain;
    };
    const Frames margin = window.frames(100);
    for (FramePos at = window.range.begin + margin;
         !overlap.out.empty() && at < window.range.end - margin * 2;
         at += window.frames(crossfadeStep.count)) {
        // Each has to last to the far side of what is compared.
        const double out = levelOf(overlap.out, at + margin) > 0 ? levelOf(overlap.out, at) : 0;
        const double in = levelOf(overlap.in, at - margin) > 0 ? levelOf(overlap.in, at) : 0;
        if (out * in > overlap.product) {
            overlap.at = (at - window.at).count;
            overlap.product = out * in;
            overlap.sum = out + in;
        }
    }
    return overlap;
}

} // namespace

std::optional<Fault> findFadeHole(const PlayedSeam& played) {
    const std::optional<Crossfade> fade = crossfadeAt(played);
    if (!fade) {
        return std::nullopt;
    }
    // Even two copies of one sound are then 6 dB down, which is twice what straight fades lose.
    const FrameRange hole = fade->where([](double out, double in) { return out + in < 0.5; });
    const Milliseconds length = toMilliseconds(hole.length(), played.timeline.rate);
    if (length.count < 100) {
        return std::nullopt;
    }
    double least = 1;
    for (FramePos at = hole.begin; at < hole.end; at += fade->step) {
        least = std::min(least, fade->outGain(at) + fade->inGain(at));
    }
    const double depth = std::min(-toDecibels(least).value, 60.0);
    // One piece may well fade out before another fades in, but not where it takes up the same bar.
    const bool runsOn = fade->in.active.begin > fade->in.cues.begin;
    return Fault{.kind = DiagnosticKind::crossfade,
                 .severity = runsOn && depth >= 9 ? Severity::warning : Severity::note,
                 .audibility = std::min(depth, 20.0),
                 .offset = hole.begin - played.seam.at,
                 .amount = Decibels{depth},
                 .message = "the crossfade has a hole in it",
                 .measurement = fmt::format("{} at under half the level, down to -{:.0f} dB",
                                            spoken(length), depth),
                 .culprit = {Culprit::Kind::rule}};
}

std::optional<Fault> findClashInCrossfade(const PlayedSeam& played) {
    const std::optional<Crossfade> fade = crossfadeAt(played);
    // Within 12 dB of each other, both are followed.
    const FrameRange both =
        fade ? fade->where([](double out, double in) { return std::min(out, in) >= 0.25; })
             : FrameRange{};
    const Milliseconds length = toMilliseconds(both.length(), played.timeline.rate);
    if (!fade || length.count < 500) {
        return std::nullopt;
    }
    const MixedSide out = sideOfCrossfade(played, fade->out, both.begin);
    const MixedSide in = sideOfCrossfade(played, fade->in, both.begin);
    const auto isHeard = [&](const MixedSide& side) {
        return side.sound.meanPower(side.from, side.from + length) >
               side.sound.meanPower({}, side.sound.length()) / 10;
    };
    if (!isHeard(out) || !isHeard(in)) {
        return std::nullopt;
    }
    Fault fault{.audibility = 10,
                .offset = both.begin - played.seam.at,
                .amount = length,
                .culprit = {Culprit::Kind::pair}};
    const auto keyOf = [](const MixedSide& side) {
        return chromaBetween(side.sound, {}, side.sound.length());
    };
    if (const std::optional<int> semitones = clashBetween(keyOf(out), keyOf(in))) {
        fault.kind = DiagnosticKind::keyClash;
        fault.message = "the keys clash in the crossfade";
        fault.measurement = fmt::format("keys {} apart sound together for {}",
                                        counted(std::abs(*semitones), "semitone"), spoken(length));
        return fault;
    }
    if (const std::optional<Milliseconds> apart = flamBetween(out, in, length)) {
        fault.kind = DiagnosticKind::flam;
        fault.amount = *apart;
        fault.message = "the beats flam in the crossfade";
        fault.measurement =
            fmt::format("they fall {} apart, for {}", spoken(*apart), spoken(length));
        return fault;
    }
    return std::nullopt;
}

/// Two sides that hold the same audio, as layers do, add up to more or less than either.
std::optional<Fault> hearOverlap(SeamMix& mix) {
    const Overlap overlap = overlapIn(mix.window);
    if (overlap.product < 0.1 || !mix.window.continuous ||
        mix.window.kind == Seam::Kind::soundStep) {
        return std::nullopt;
    }
    const FrameOffset half = spectrumLength(43, mix.dry.rate()) * 5 / 4;
    // Copies that lie further apart than this flam, and do not phase.
    const FrameOffset reach = half * 2 / 5;
    const std::vector<float> out =
        monoOf(mix.take(overlap.out), overlap.at - half, overlap.at + half);
    const std::vector<float> in =
        monoOf(mix.take(overlap.in), overlap.at - half - reach, overlap.at + half + reach);
    const auto likenessAt = [&](FrameOffset lag) {
        const float* other = in.data() + reach + lag;
        return dotProduct(out.data(), other, out.size()) /
               std::sqrt(dotProduct(out.data(), out.data(), out.size()) *
                             dotProduct(other, other, out.size()) +
                         1e-9);
    };
    const double likeness = likenessAt(0);
    Fault fault{.audibility = 12, .offset = Frames{overlap.at}, .culprit = {Culprit::Kind::pair}};
    if (const double bump = toDecibels(overlap.sum).value; likeness > 0.7) {
        // Equal-power curves give 3 dB, which few notice in a second or two.
        return bump < 4.5
                   ? std::nullopt
                   : std::optional(Fault{
                         .kind = DiagnosticKind::crossfade,
                         .audibility = bump,
                         .offset = fault.offset,
                         .amount = Decibels{bump},
                         .message = "the crossfade has a bump in it",
                         .measurement = fmt::format(
                             "both sides play the same audio, {:.1f} dB louder together", bump),
                         .culprit = {Culprit::Kind::rule}});
    }
    std::vector<float> sums = correlate(out, in, Whitening::full);
    sums.resize(2 * reach + 1);
    const auto size = [](float sum) { return std::abs(sum); };
    const FrameOffset lag = std::ranges::max_element(sums, {}, size) - sums.begin() - reach;
    // Unrelated music that shares a note peaks at every period of it, and by far less.
    if (size(sums[lag + reach]) < 0.35 || std::abs(likenessAt(lag)) < 0.6) {
        return std::nullopt;
    }
    if (lag == 0 && likeness < 0) {
        fault.kind = DiagnosticKind::polarity;
        fault.amount = Decibels{-powerToDecibels(1.001 + likeness)};
        fault.message = "one side has its polarity flipped, so the crossfade cancels";
        fault.measurement = fmt::format("the two sides correlate by {:.2f}", likeness);
        return fault;
    }
    fault.kind = DiagnosticKind::phasing;
    fault.amount = Milliseconds{mix.dry.milliseconds(std::abs(lag))};
    fault.message = "the two sides phase in the crossfade";
    fault.measurement = fmt::format("the incoming side has the same audio {:.1f} ms {}",
                                    fault.length().count, lag > 0 ? "later" : "earlier");
    // A shorter delay puts its first notch above 5 kHz.
    return fault.length().count >= 0.1 ? std::optional(fault) : std::nullopt;
}

} // namespace segue
