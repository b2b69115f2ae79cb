// A looping sound as a whole: its loop points, its beats, and what gives its repeat away.

#include "check/music/sound_loops.hpp"

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

constexpr std::array usualRates{48000, 44100, 96000, 88200, 32000, 24000, 22050};

const MediaSource& mediaOfSound(const Score& score, const Node& sound) {
    return score.media.at(sound.as<Sound>()->media.value_or(0));
}

FrameRange inUntrimmed(const MediaSource& media, SampleRate rate, FrameRange loop) {
    const Frames trimmed = toFrames(media.edits.trimBegin.value_or(Milliseconds{}), rate);
    return {loop.begin + trimmed, loop.end + trimmed};
}

FrameRange rescaled(FrameRange loop, double by) {
    const auto place = [by](FramePos at) {
        return FramePos{} + nearestFrames(static_cast<double>(at.index) * by);
    };
    return {place(loop.begin), place(loop.end)};
}

/// Whether the audio that leads up to the two ends, or away from them, is the same.
bool endsMatch(MediaReader& reader, FrameRange loop) {
    constexpr Frames compared{4096};
    const auto read = [&](FramePos at) {
        std::vector<float> samples(compared.count * reader.info().channels);
        reader.read(at, samples);
        return samples;
    };
    return std::ranges::any_of(std::array{Frames{}, compared}, [&](Frames back) {
        const std::vector<float> a = read(loop.begin - back);
        const std::vector<float> b = read(loop.end - back);
        const auto product = [](const auto& x, const auto& y) {
            return dotProduct(x.data(), y.data(), x.size());
        };
        return product(a, b) > 0.98 * std::sqrt(product(a, a) * product(b, b)) + 1e-9;
    });
}

/// Rewrites the finding if the tags make sense at another rate.
bool explainByRate(Inspection& inspection, const Node& sound, FrameRange tagged, Finding& finding) {
    const MediaSource& media = mediaOfSound(inspection.score, sound);
    MediaReader& reader = inspection.media.reader(media);
    const MediaInfo& info = reader.info();
    for (const int hertz : usualRates) {
        FrameRange loop = rescaled(tagged, static_cast<double>(info.rate.hertz) / hertz);
        const bool endsWithFile = std::abs(loop.end.index - info.length.count) <= 2;
        loop.end = endsWithFile ? FramePos{} + info.length : loop.end;
        if (hertz != info.rate.hertz && !loop.empty() && loop.end.index <= info.length.count &&
            (endsWithFile || endsMatch(reader, loop))) {
            finding.message =
                fmt::format("the loop points of {} count frames at {} Hz, but the file is at {} Hz",
                            media.name, hertz, info.rate.hertz);
            finding.property = "loop points";
            finding.value = fmt::format("frames {} to {} ({})", tagged.begin.index,
                                        tagged.end.index, info.loopOrigin);
            finding.cure = describeLoop(media, info.rate, loop);
            finding.edits = setLoopPoints(inspection.score, sound, info.rate, loop);
            finding.weight = 20;
            return true;
        }
    }
    return false;
}

struct LoopView {
    const Node& sound;
    const MediaSource& media;
    const MediaInfo& info;
    const AudioFeatures& features;
    Milliseconds begin = toMilliseconds(loopRegionOf(info).begin, info.rate);
    Milliseconds length = toMilliseconds(loopRegionOf(info).length(), info.rate);
    std::optional<Pulse> pulse = pulseOf(onsetsBetween(features, begin, begin + length));
};

Cause& reportInLoop(Inspection& inspection, const LoopView& loop, std::string_view what,
                    Finding finding) {
    finding.cause = what;
    finding.idHasKind = false;
    Cause& cause = inspection.report(loop.sound.identity, std::move(finding));
    cause.spoils = [id = loop.sound.identity.id](const Seam& seam) {
        return seam.kind == Seam::Kind::soundLoop && seam.from == id;
    };
    return cause;
}

/// Tags from a lower rate end inside the audio, so nothing else shows that they are wrong.
bool judgeTags(Inspection& inspection, const LoopView& loop) {
    const bool isTagged = loop.info.loop && !loop.media.edits.loopBegin &&
                          !loop.media.edits.loopEnd && !loop.media.edits.trimBegin;
    const FrameRange region = loopRegionOf(loop.info);
    Finding finding{{.severity = Severity::warning, .kind = DiagnosticKind::loopPoints}};
    if (!isTagged || loop.info.overlongLoop || region.end.index == loop.info.length.count ||
        endsMatch(inspection.media.reader(loop.media), region) ||
        !explainByRate(inspection, loop.sound, region, finding)) {
        return loop.info.overlongLoop.has_value();
    }
    reportInLoop(inspection, loop, "tags", std::move(finding)).explains =
        explainsEdgesOf(loop.sound.identity.id);
    return true;
}

/// The source's own fades are baked into the converted file, so they come round with each pass.
bool judgeOwnFades(Inspection& inspection, const LoopView& loop) {
    const SourceEdits& edits = loop.media.edits;
    const Milliseconds afterLoop =
        toMilliseconds(loop.info.length, loop.info.rate) - loop.begin - loop.length;
    const Milliseconds in = std::max(edits.fadeIn.length - loop.begin, Milliseconds{});
    const Milliseconds out = std::max(edits.fadeOut.length - afterLoop, Milliseconds{});
    // Shorter ones are the usual cure for a click, and longer ones shape a swell.
    if ((in + out).count < 30 || in + out > loop.length * 0.5) {
        return false;
    }
    Finding finding{
        {.severity = Severity::warning,
         .kind = DiagnosticKind::gap,
         .message =
             fmt::format("the source of {} has its own fades, which dip at each wrap of its loop",
                         loop.sound.identity.name),
         .cure = "remove the source's fades, and fade the Play and Stop actions instead"}};
    finding.measurement = fmt::format("{} of fades inside the loop", spoken(in + out));
    finding.size = in + out;
    finding.weight = 15;
    const Edit::Object source{loop.sound.identity.id, Edit::Part::media,
                              loop.sound.as<Sound>()->media.value_or(0)};
    for (const auto& [field, length] :
         {std::pair(Edit::Field::fadeInTime, in), {Edit::Field::fadeOutTime, out}}) {
        if (length.count > 0) {
            finding.edits.push_back(makeEdit(inspection.score, source, field, Milliseconds{}));
        }
    }
    reportInLoop(inspection, loop, "fades", std::move(finding)).explains =
        explainsEdgesOf(loop.sound.identity.id);
    return true;
}

void judgeBeats(Inspection& inspection, const LoopView& loop, const Pulse& pulse) {
    const Milliseconds off = offGrid(loop.length, pulse.beat);
    // A listener hears a beat that is 6% of its length off (Friberg and Sundberg 1995), and soft
    // attacks leave the tempo uncertain by as much.
    const double least = pulse.clarity >= 0.85 ? 25 : 50;
    const Milliseconds sounding = toMilliseconds(
        intersection(loopRegionOf(loop.info), inspection.media.soundingRange(loop.media)).length(),
        loop.info.rate);
    if (pulse.clarity < 0.7 || std::abs(off.count) < least || loop.length < pulse.beat * 4 ||
        (loop.length - sounding).count > least) {
        return;
    }
    Finding finding{
        {.severity = Severity::warning,
         .kind = DiagnosticKind::loopBeat,
         .message = fmt::format("the loop of {} {} part of a beat at each wrap",
                                loop.sound.identity.name, off.count < 0 ? "drops" : "adds"),
         .cure = fmt::format("make the loop {} {}, so that it is whole beats long",
                             spoken({std::abs(off.count)}), off.count < 0 ? "longer" : "shorter")}};
    finding.property = "loop points";
    finding.value = spoken(loop.length) + " apart";
    finding.measurement =
        fmt::format("{} too {} for its beat, at {:.1f} BPM", spoken({std::abs(off.count)}),
                    off.count < 0 ? "short" : "long", pulse.tempo());
    finding.size = Milliseconds{std::abs(off.count)};
    finding.weight = 15;
    FrameRange region = loopRegionOf(loop.info);
    region.end += -toFrames(off, loop.info.rate);
    if (region.end.index <= loop.info.length.count) {
        finding.edits = setLoopPoints(inspection.score, loop.sound, loop.info.rate, region);
    }
    reportInLoop(inspection, loop, "beats", std::move(finding)).explains =
        explainsEdgesOf(loop.sound.identity.id);
}

/// In steady noise, listeners notice a repeat of several seconds only by some feature that stands
/// out (Guttman and Julesz 1963; Warren and others 2001). One that comes every few seconds is a
/// landmark.
void judgeRepeat(Inspection& inspection, const LoopView& loop) {
    constexpr double standsOut = 14;
    const auto stepAt = [&](Milliseconds time) {
        return std::min(static_cast<std::size_t>(time.count / AudioFeatures::bandsStep.count),
                        loop.features.bands.size());
    };
    // What happens at the wrap itself is for the judges of the seam.
    const Milliseconds edge = std::min(loop.length * 0.5, Milliseconds{100});
    const std::size_t first = stepAt(loop.begin + edge);
    const auto steps =
        std::span(loop.features.bands)
            .subspan(first, std::max(stepAt(loop.begin + loop.length - edge), first) - first);
    if (loop.length < fromSeconds(2) || loop.length > fromSeconds(20) ||
        loop.sound.as<Sound>()->loopCount.value != 0 || steps.empty()) {
        return;
    }
    Bands usual{};
    std::vector<double> totals(steps.size());
    for (std::size_t band = 0; band < bandCount; ++band) {
        std::vector<double> powers;
        std::ranges::transform(steps, std::back_inserter(powers),
                               [band](const auto& step) { return step[band]; });
        std::ranges::transform(totals, powers, totals.begin(), std::plus{});
        usual[band] = quantile(std::move(powers), 0.5);
    }
    const Bands masked = maskedThreshold(usual);
    std::vector<double> excess(steps.size(), -99);
    for (std::size_t at = 0; at < steps.size(); ++at) {
        for (std::size_t band = 0; band < bandCount; ++band) {
            excess[at] = std::max(excess[at], powerToDecibels(steps[at][band] / masked[band]));
        }
    }
    const auto peak = std::ranges::max_element(excess);
    // A bed that is steady for most of its length, and not a sound between silences.
    const bool isSteady = quantile(totals, 0.75) < 4 * quantile(totals, 0.1) &&
                          powerToDecibels(quantile(totals, 0.5)) > -60;
    // Crackle that comes all the time is part of the bed.
    std::ptrdiff_t events = 0;
    for (auto at = excess.begin(); at != excess.end();
         at += std::min<std::ptrdiff_t>(*at > *peak - 6 ? 20 : 1, excess.end() - at)) {
        events += *at > *peak - 6 ? 1 : 0;
    }
    if (!isSteady || *peak < standsOut || events > 2 || quantile(excess, 0.75) > *peak - 10) {
        return;
    }
    const Milliseconds at =
        loop.begin + edge + AudioFeatures::bandsStep * static_cast<double>(peak - excess.begin());
    Finding finding{
        {.severity = Severity::warning,
         .kind = DiagnosticKind::repeats,
         .message =
             fmt::format("a sound at {} of {} comes back every {}, which gives the loop away",
                         formatTime(at), loop.sound.identity.name, spoken(loop.length)),
         .cure = "take it out of the bed and play it at random times, or use a longer recording"}};
    finding.property = "audio file";
    finding.value = loop.media.name;
    finding.measurement = fmt::format("{:.0f} dB above the steady sound around it", *peak);
    finding.size = Decibels{*peak};
    finding.weight = std::min(*peak - standsOut, 10.0);
    reportInLoop(inspection, loop, "repeats", std::move(finding));
}

} // namespace

FrameRange loopRegionOf(const MediaInfo& info) {
    return info.loop.value_or(FrameRange{{}, FramePos{} + info.length});
}

std::vector<Edit> setLoopPoints(const Score& score, const Node& sound, SampleRate rate,
                                FrameRange loop) {
    const Edit::Object source{sound.identity.id, Edit::Part::media,
                              sound.as<Sound>()->media.value_or(0)};
    loop = inUntrimmed(mediaOfSound(score, sound), rate, loop);
    std::vector edits{makeEdit(score, source, Edit::Field::loopStart, loop.begin),
                      makeEdit(score, source, Edit::Field::loopEnd, loop.end)};
    std::ranges::for_each(edits, [rate](Edit& edit) { edit.rate = rate; });
    return edits;
}

std::string describeLoop(const MediaSource& media, SampleRate rate, FrameRange loop) {
    loop = inUntrimmed(media, rate, loop);
    return fmt::format("loop from frame {} up to frame {} ({:.5f} s to {:.5f} s at {} Hz)",
                       loop.begin.index, loop.end.index, toMilliseconds(loop.begin, rate).seconds(),
                       toMilliseconds(loop.end, rate).seconds(), rate.hertz);
}

void explainOverlongLoop(Inspection& inspection, const Node& sound, Finding& finding) {
    if (const auto& tagged =
            inspection.media.info(mediaOfSound(inspection.score, sound)).overlongLoop) {
        explainByRate(inspection, sound, *tagged, finding);
    }
}

void inspectSoundLoops(Inspection& inspection) {
    std::set<ShortId> wrapping;
    for (const Seam& seam : inspection.seams) {
        wrapping.insert(seam.kind == Seam::Kind::soundLoop ? seam.from : nothing);
    }
    std::vector<const Node*> sounds;
    std::ranges::copy_if(inspection.nodes, std::back_inserter(sounds), [&](const Node* node) {
        return wrapping.contains(node->identity.id) &&
               !inspection.media.info(mediaOfSound(inspection.score, *node)).problem;
    });
    std::vector<std::optional<LoopView>> loops(sounds.size());
    parallelFor(sounds.size(), inspection.options.jobs, [&](std::size_t at, int) {
        const MediaSource& media = mediaOfSound(inspection.score, *sounds[at]);
        loops[at].emplace(LoopView{*sounds[at], media, inspection.media.info(media),
                                   inspection.cache.features(media)});
    });
    for (const std::optional<LoopView>& loop : loops) {
        if (!loop || judgeTags(inspection, *loop) || judgeOwnFades(inspection, *loop)) {
            continue;
        }
        if (loop->pulse) {
            judgeBeats(inspection, *loop, *loop->pulse);
        } else {
            judgeRepeat(inspection, *loop);
        }
    }
}

} // namespace segue
