#include "check/diff/audio_diff.hpp"

#include "analysis/spectrum.hpp"
#include "mixer/mixer.hpp"

#include <algorithm>
#include <bit>

namespace segue {
namespace {

constexpr Frames diffBlock{1 << 15};

/// Silent outside the recording, whatever its reader would give there.
void readWithin(const Recording& recording, FramePos from, std::span<float> stereo) {
    std::ranges::fill(stereo, 0.0F);
    const auto wanted = FrameRange{from, from + Frames{std::ssize(stereo) / 2}};
    const auto there = intersection(wanted, {{}, {recording.length.count}});
    if (!there.empty()) {
        recording.read(there.begin,
                       stereo.subspan(static_cast<std::size_t>(2 * (there.begin - from).count),
                                      static_cast<std::size_t>(2 * there.length().count)));
    }
}

std::optional<FramePos> firstSound(const Recording& recording) {
    constexpr float audible = 0.001F;
    std::vector<float> stereo(2 * diffBlock.count);
    for (FramePos at; at.index < recording.length.count; at += diffBlock) {
        readWithin(recording, at, stereo);
        const auto found =
            std::ranges::find_if(stereo, [](float sample) { return std::abs(sample) > audible; });
        if (found != stereo.end()) {
            return at + Frames{(found - stereo.begin()) / 2};
        }
    }
    return std::nullopt;
}

/// The slope of the mono sum. It weighs the highs, whose peak in a correlation is sharp.
std::vector<float> slopeOf(const Recording& recording, FramePos from, std::size_t frames) {
    std::vector<float> stereo(2 * frames + 2);
    readWithin(recording, from - Frames{1}, stereo);
    std::vector<float> slope(frames);
    for (std::size_t at = 0; at < frames; ++at) {
        slope[at] = stereo[2 * at + 2] + stereo[2 * at + 3] - stereo[2 * at] - stereo[2 * at + 1];
    }
    return slope;
}

struct WindowEnergy {
    double first = 0;
    double second = 0;
    double difference = 0;
    double peak = 0;
};

WindowEnergy energyOf(std::span<const float> first, std::span<const float> second) {
    WindowEnergy energy;
    for (std::size_t at = 0; at < first.size(); ++at) {
        const double a = first[at];
        const double b = second[at];
        energy.first += a * a;
        energy.second += b * b;
        energy.difference += (b - a) * (b - a);
        energy.peak = std::max(energy.peak, std::abs(b - a));
    }
    return energy;
}

Decibels ratioOf(double energy, double reference) {
    return reference > 0 ? toDecibels(std::sqrt(energy / reference)) : silence;
}

/// Nothing where the window is within tolerance. Else from its first differing frame to its last.
std::optional<Parting> partingIn(std::span<const float> first, std::span<const float> second,
                                 FramePos at, const WindowEnergy& energy, Tolerance tolerance) {
    const auto samples = static_cast<double>(first.size());
    const double music = std::max(energy.first, energy.second);
    const double allowed =
        std::max(std::sqrt(music / samples) * toGain(tolerance.relative), toGain(tolerance.floor));
    if (energy.difference <= allowed * allowed * samples) {
        return std::nullopt;
    }
    Parting parting{
        {never, at}, ratioOf(energy.difference, samples), ratioOf(energy.difference, music)};
    for (std::size_t sample = 0; sample < first.size(); ++sample) {
        if (std::abs(double{second[sample]} - first[sample]) >= allowed) {
            const FramePos frame = at + Frames{static_cast<std::int64_t>(sample / 2)};
            parting.range = {std::min(parting.range.begin, frame), frame + Frames{1}};
        }
    }
    return parting;
}

void addParting(std::vector<Parting>& partings, const Parting& next, Frames bridged) {
    if (partings.empty() || next.range.begin - partings.back().range.end > bridged) {
        partings.push_back(next);
        return;
    }
    Parting& last = partings.back();
    last.range.end = next.range.end;
    if (next.level.value > last.level.value) {
        last.level = next.level;
        last.relative = next.relative;
    }
}

} // namespace

Recording recordingOf(const MediaSource& source, MediaStore& media, SampleRate rate) {
    auto timeline = std::make_shared<Timeline>(timelineOfFile(source, media.info(source), rate));
    const Frames length = timeline->voices.front().span.length();
    auto mixer = std::make_shared<Mixer>(*timeline, media);
    return {length, [timeline, mixer](FramePos from, std::span<float> stereo) {
                mixer->render(from, stereo);
            }};
}

Recording inMono(Recording recording) {
    return {recording.length,
            [read = std::move(recording.read)](FramePos from, std::span<float> stereo) {
                read(from, stereo);
                for (std::size_t at = 0; at < stereo.size(); at += 2) {
                    stereo[at] = stereo[at + 1] = (stereo[at] + stereo[at + 1]) / 2;
                }
            }};
}

std::optional<Frames> findOffset(const Recording& first, const Recording& later) {
    const auto start = firstSound(first);
    const auto laterStart = firstSound(later);
    if (!start || !laterStart) {
        return std::nullopt;
    }
    // At 48 kHz: 5.5 s are looked for within 8 s either way.
    const auto size = std::bit_ceil(static_cast<std::size_t>(
        std::clamp<std::int64_t>(3 * std::max(first.length, later.length).count, 1024, 1 << 20)));
    const std::size_t span = size / 4;
    const auto reach = static_cast<std::int64_t>(size - span) / 2;
    const auto pattern = slopeOf(first, *start, span);
    const auto field = slopeOf(later, *laterStart - Frames{reach}, size);
    const auto products = correlate(pattern, field);

    const auto squared = [](double sample) { return sample * sample; };
    double patternEnergy = 0;
    double fieldEnergy = 0;
    for (std::size_t at = 0; at < span; ++at) {
        patternEnergy += squared(pattern[at]);
        fieldEnergy += squared(field[at]);
    }
    constexpr double leastLikeness = 0.3;
    // A loop fits in many places. Of those, this prefers the one where both begin together.
    constexpr double costOfFullReach = 0.02;
    double best = leastLikeness;
    std::optional<Frames> offset;
    for (std::size_t at = 0; at + span < size; ++at) {
        const std::int64_t shift = static_cast<std::int64_t>(at) - reach;
        const double likeness =
            products[at] / std::sqrt(patternEnergy * std::max(fieldEnergy, patternEnergy * 1e-4)) -
            costOfFullReach *
                std::sqrt(static_cast<double>(std::abs(shift)) / static_cast<double>(reach));
        if (likeness > best) {
            best = likeness;
            offset = *laterStart - *start + Frames{shift};
        }
        fieldEnergy += squared(field[at + span]) - squared(field[at]);
    }
    return offset;
}

AudioDifference subtract(const Recording& first, const Recording& second, Frames offset,
                         SampleRate rate, Tolerance tolerance) {
    const FrameRange ofFirst{{}, {first.length.count}};
    const FrameRange ofSecond{FramePos{} - offset, FramePos{second.length.count} - offset};
    AudioDifference result{
        .range = {std::min(ofFirst.begin, ofSecond.begin), std::max(ofFirst.end, ofSecond.end)}};
    const Frames window = std::max(toFrames(tolerance.window, rate), Frames{1});
    const Frames block = window * (diffBlock.count / window.count + 1);
    const auto windowSamples = static_cast<std::size_t>(2 * window.count);
    std::vector<float> a(static_cast<std::size_t>(2 * block.count));
    std::vector<float> b(a.size());
    WindowEnergy whole;
    WindowEnergy shared;
    for (FramePos at = result.range.begin; at < result.range.end;) {
        readWithin(first, at, a);
        readWithin(second, at + offset, b);
        for (std::size_t done = 0; done < a.size(); done += windowSamples, at += window) {
            const auto ofA = std::span(a).subspan(done, windowSamples);
            const auto ofB = std::span(b).subspan(done, windowSamples);
            const WindowEnergy energy = energyOf(ofA, ofB);
            whole = {whole.first + energy.first, whole.second + energy.second,
                     whole.difference + energy.difference, std::max(whole.peak, energy.peak)};
            if (intersection(ofFirst, ofSecond).contains(at)) {
                shared = {shared.first + energy.first, shared.second + energy.second};
            }
            if (const auto parting = partingIn(ofA, ofB, at, energy, tolerance)) {
                addParting(result.partings, *parting, toFrames({250}, rate));
            }
        }
    }
    result.peak = toDecibels(whole.peak);
    result.residual = ratioOf(whole.difference, std::max(whole.first, whole.second));
    if (shared.first > 0 && shared.second > 0) {
        result.gain = ratioOf(shared.second, shared.first);
    }
    return result;
}

Recording differenceOf(const Recording& first, const Recording& second, Frames offset,
                       FrameRange range) {
    return {range.length(),
            [&first, &second, offset, range](FramePos from, std::span<float> stereo) {
                const FramePos at = range.begin + Frames{from.index};
                std::vector<float> less(stereo.size());
                readWithin(first, at, less);
                readWithin(second, at + offset, stereo);
                std::ranges::transform(stereo, less, stereo.begin(), std::minus{});
            }};
}

} // namespace segue
