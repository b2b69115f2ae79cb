#include "analysis/hearing.hpp"
#include "check/audio/faults.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

struct FlatTops {
    int samples = 0;
    /// Runs that the waveform runs into at speed, which the round top of a wave does not.
    int corners = 0;
    FrameOffset first = 0;
};

FlatTops flatTopsIn(std::span<const float> stereo, float ceiling) {
    // Dither, and the two ends of an integer's range, differ by a step of 16 bits.
    constexpr float step = 1.0F / 32768;
    const auto onTop = [&](std::size_t at) {
        return std::abs(stereo[at]) >= ceiling - 1.5F * step;
    };
    FlatTops tops;
    for (std::size_t at = 2; at + 2 < stereo.size(); ++at) {
        if (!onTop(at)) {
            continue;
        }
        if (tops.samples++ == 0) {
            tops.first = static_cast<FrameOffset>(at / 2);
        }
        tops.corners += std::abs(stereo[at] - stereo[at - 2]) > 16 * step ? 1 : 0;
    }
    return tops;
}

} // namespace

std::optional<Fault> judgeFlatTops(Excerpt& mix) {
    const FrameOffset from = -mix.frames(100);
    const FrameOffset to = mix.frames(600);
    const float ceiling = mix.peak(from, to);
    const FlatTops tops = flatTopsIn(mix.stereo(from, to), ceiling);
    if (ceiling < 0.1F || tops.samples < 6 || tops.corners == 0) {
        return std::nullopt;
    }
    // A limited master or a square wave is as flat away from the seam.
    const FrameOffset reach = mix.frames(judgedReach.count);
    const int elsewhere = std::max(flatTopsIn(mix.stereo(-reach, from), ceiling).samples,
                                   flatTopsIn(mix.stereo(to, reach), ceiling).samples);
    if (2 * elsewhere > tops.samples) {
        return std::nullopt;
    }
    return Fault{.kind = DiagnosticKind::clip,
                 .severity = tops.samples >= 200 ? Severity::error : Severity::warning,
                 .audibility = powerToDecibels(tops.samples / 6.0),
                 .offset = Frames{from + tops.first},
                 .message = "clipping",
                 .measurement = fmt::format("{} samples are flat at {:.1f} dBFS", tops.samples,
                                            2 * powerToDecibels(ceiling))};
}

std::optional<Fault> judgeOverload(Excerpt& mix, FrameOffset from, FrameOffset to) {
    const float peak = mix.peak(from, to);
    if (peak <= 1) {
        return std::nullopt;
    }
    const std::span<const float> all = mix.stereo(from, to);
    // What is cut off is heard as distortion once it comes within about 30 dB of the music.
    const auto stretch = static_cast<std::size_t>(2 * mix.frames(20));
    int clipped = 0;
    double worst = -99;
    FrameOffset where = from;
    for (std::size_t begin = 0; begin < all.size(); begin += stretch) {
        double error = 0;
        double signal = 0;
        for (const float sample : all.subspan(begin, std::min(stretch, all.size() - begin))) {
            const double over = std::max(0.0F, std::abs(sample) - 1);
            clipped += over > 0 ? 1 : 0;
            error += over * over;
            signal += static_cast<double>(sample) * sample;
        }
        if (const double share = powerToDecibels(error / (signal + 1e-9)); share > worst) {
            worst = share;
            where = from + static_cast<FrameOffset>(begin / 2);
        }
    }
    Severity severity = worst >= -35 && clipped >= 5 ? Severity::warning : Severity::note;
    severity = worst >= -20 && clipped >= 50 ? Severity::error : severity;
    const double over = 2 * powerToDecibels(peak);
    return Fault{.kind = DiagnosticKind::clip,
                 .severity = severity,
                 .audibility = worst + 35,
                 .offset = Frames{where},
                 .amount = Decibels{over},
                 .message = "the overlap clips",
                 .measurement =
                     fmt::format("a peak of {:+.1f} dBFS, with {} samples over", over, clipped)};
}

} // namespace segue
