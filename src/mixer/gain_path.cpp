#include "mixer/gain_path.hpp"

#include "base/lanes.hpp"

namespace segue::mixing {
namespace {

/// Balance-fade. A guess: the power moves from one side to the other in a straight line, from
/// unity on both in the middle. Front to rear changes nothing in stereo.
std::array<double, 2> balanceGains(double leftRight) {
    const double shift = std::clamp(leftRight / 100, -1.0, 1.0);
    return {std::sqrt(1 - shift), std::sqrt(1 + shift)};
}

StereoGain gainAt(const GainPath& path, const ControlReader& controls, FramePos point) {
    // Keeps the sum of absurd settings finite.
    constexpr double loudest = 200;
    double total = 0;
    for (const Control* control : path.decibels) {
        const double decibels = controls.at(*control, point);
        if (decibels <= silence.value) {
            return {0, 0};
        }
        total += decibels;
    }
    double left = path.scale * toGain({std::min(total, loudest)});
    double right = left;
    for (const Control* pan : path.pans) {
        const auto balance = balanceGains(controls.at(*pan, point));
        left *= balance[0];
        right *= balance[1];
    }
    return {static_cast<float>(left), static_cast<float>(right)};
}

bool controlsAreSteady(const GainPath& path, const ControlReader& controls, FrameRange range) {
    const FrameRange points{gridPointBefore(range.begin), gridPointAfter(range.end)};
    const auto isSteady = [&](const Control* control) {
        return controls.isSteady(*control, points);
    };
    return std::ranges::all_of(path.decibels, isSteady) && std::ranges::all_of(path.pans, isSteady);
}

bool isMoving(const Fade& fade, FrameRange range) {
    return range.end > fade.range.begin && range.begin < fade.range.end;
}

/// The product of the fades, unless one of them moves.
std::optional<float> steadyFade(std::span<const Fade> fades, FrameRange range) {
    float product = 1;
    for (const Fade& fade : fades) {
        if (isMoving(fade, range)) {
            return std::nullopt;
        }
        product *= static_cast<float>(fade.gainAt(range.begin));
    }
    return product;
}

/// Multiplies a gain for each frame of `range`. The curve is cut into about a thousand straight
/// lines, which stay within 1e-6 of it and spare a sine at every frame.
void applyFade(const Fade& fade, FrameRange range, float* gains) {
    const bool isJump = fade.shape == CurveShape::constant;
    const Frames stride{std::max<std::int64_t>(1, fade.range.length().count / 1024)};
    // Each line starts where the last one ended.
    std::optional<std::pair<FramePos, double>> corner;
    const auto gainAtCorner = [&](FramePos at) {
        if (!corner || corner->first != at) {
            corner = {at, fade.gainAt(at)};
        }
        return corner->second;
    };
    for (FramePos at = range.begin; at < range.end;) {
        const bool isSloped = !isJump && fade.range.contains(at);
        FrameRange line{at, range.end};
        if (isSloped) {
            line.begin = at - Frames{(at - fade.range.begin).count % stride.count};
            line.end = std::min(line.begin + stride, fade.range.end);
        } else if (at < fade.range.end) {
            line.end = isJump ? fade.range.end : std::min(fade.range.begin, fade.range.end);
        }
        const double start = gainAtCorner(line.begin);
        const double slope =
            isSloped ? (gainAtCorner(line.end) - start) / static_cast<double>(line.length().count)
                     : 0;
        const auto skipped = static_cast<float>((at - line.begin).count);
        const auto count = static_cast<int>((std::min(line.end, range.end) - at).count);
        for (int i = 0; i < count; ++i) {
            gains[i] *= static_cast<float>(start) +
                        static_cast<float>(slope) * (skipped + static_cast<float>(i));
        }
        gains += count;
        at += Frames{count};
    }
}

/// `from` lies within one step of the grid, over which the gain goes from `first` to `last`.
void mixStep(std::span<const Fade> fades, StereoGain first, StereoGain last, StereoView from,
             StereoView to) {
    const auto count = static_cast<int>(from.range.length().count);
    const auto steady = steadyFade(fades, from.range);
    std::array<float, controlPeriod.count> faded;
    std::fill_n(faded.begin(), count, steady.value_or(1));
    for (const Fade& fade : steady ? std::span<const Fade>{} : fades) {
        vectorised([&] { applyFade(fade, from.range, faded.data()); });
    }
    const auto skipped =
        static_cast<int>((from.range.begin - gridPointBefore(from.range.begin)).count);
    const StereoGain slope{(last[0] - first[0]) / controlPeriod.count,
                           (last[1] - first[1]) / controlPeriod.count};
    vectorised([=, &faded] {
        const Lanes firsts{first[0], first[1], first[0], first[1],
                           first[0], first[1], first[0], first[1]};
        const Lanes slopes{slope[0], slope[1], slope[0], slope[1],
                           slope[0], slope[1], slope[0], slope[1]};
        Lanes alongs = Lanes{0, 0, 1, 1, 2, 2, 3, 3} + static_cast<float>(skipped);
        const float* input = from.data;
        float* output = to.data;
        int frame = 0;
        for (; frame + 4 <= count; frame += 4, alongs += 4) {
            Lanes fade;
            Lanes samples;
            Lanes sum;
            loadForBothSides(fade, &faded[frame]);
            load(samples, input + 2 * frame);
            load(sum, output + 2 * frame);
            store(sum + samples * ((firsts + slopes * alongs) * fade), output + 2 * frame);
        }
        for (; frame < count; ++frame) {
            const auto along = static_cast<float>(skipped + frame);
            for (int side = 0; side < 2; ++side) {
                const float gain = (first[side] + slope[side] * along) * faded[frame];
                output[2 * frame + side] += input[2 * frame + side] * gain;
            }
        }
    });
}

/// A place inside a range whose gain moves, such that it may be steady on one side.
std::optional<FramePos> placeToSplit(std::span<const Fade> fades, FrameRange range) {
    for (const Fade& fade : fades) {
        if (isMoving(fade, range)) {
            if (fade.range.begin > range.begin) {
                return fade.range.begin;
            }
            return fade.range.end < range.end ? std::optional(fade.range.end) : std::nullopt;
        }
    }
    const FramePos middle =
        std::max(gridPointBefore(range.begin + Frames{range.length().count / 2}),
                 gridPointBefore(range.begin) + controlPeriod);
    return middle < range.end ? std::optional(middle) : std::nullopt;
}

} // namespace

std::optional<StereoGain> steadyGain(const GainPath& path, const ControlReader& controls,
                                     FrameRange range) {
    const auto fade = steadyFade(path.fades, range);
    if (!fade || !controlsAreSteady(path, controls, range)) {
        return fade == 0.0F ? std::optional(StereoGain{0, 0}) : std::nullopt;
    }
    const auto [left, right] = gainAt(path, controls, gridPointBefore(range.begin));
    return StereoGain{left * *fade, right * *fade};
}

std::vector<SteadyStretch> steadyStretches(const GainPath& path, const ControlReader& controls,
                                           FrameRange range) {
    std::vector<SteadyStretch> stretches;
    for (std::vector<FrameRange> waiting{range}; !waiting.empty();) {
        const FrameRange part = waiting.back();
        waiting.pop_back();
        if (const auto gain = steadyGain(path, controls, part)) {
            if (stretches.empty() || stretches.back().range.end != part.begin ||
                stretches.back().gain != *gain) {
                stretches.push_back({part, *gain});
            }
            stretches.back().range.end = part.end;
        } else if (const auto split = placeToSplit(path.fades, part)) {
            waiting.insert(waiting.end(), {{*split, part.end}, {part.begin, *split}});
        }
    }
    return stretches;
}

bool isShut(const GainPath& path, const ControlReader& controls, FrameRange range) {
    return steadyGain(path, controls, range) == StereoGain{0, 0};
}

void mixAlong(const GainPath& path, const ControlReader& controls, StereoView from, StereoView to) {
    const FrameRange range = from.range;
    if (const auto gain = steadyGain(path, controls, range)) {
        SteadySum sum(to.slice(range), SteadySum::Start::fromContents);
        sum.add(from.data, *gain);
        sum.flush();
        return;
    }
    const bool isSteady = controlsAreSteady(path, controls, range);
    FramePos point = gridPointBefore(range.begin);
    StereoGain first = gainAt(path, controls, point);
    for (; point < range.end; point += controlPeriod) {
        const StereoGain last = isSteady ? first : gainAt(path, controls, point + controlPeriod);
        const FrameRange part = intersection(range, {point, point + controlPeriod});
        mixStep(path.fades, first, last, from.slice(part), to.slice(part));
        first = last;
    }
}

} // namespace segue::mixing
