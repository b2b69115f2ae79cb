#include "check/judges/judges.hpp"

#include "analysis/hearing.hpp"

namespace segue {
namespace {

/// Whether a compressor or a limiter takes most of a step in level away.
bool isEvenedOut(SeamMix& mix) {
    const FrameOffset moment = mix.dry.frames(400);
    const auto step = [&](Excerpt& audio) {
        // In one piece, so that the effects warm up once.
        audio.stereo(-moment, moment);
        return std::abs(powerToDecibels(audio.power(0, moment)) -
                        powerToDecibels(audio.power(-moment, 0)));
    };
    return mix.wet && step(*mix.wet) < step(mix.dry) / 2;
}

/// In dB, of its loudest voice.
double volumeOf(const SeamMix& mix, SeamSide side) {
    double loudest = silence.value;
    for (std::size_t index = 0; index < mix.window.parts.size(); ++index) {
        if (mix.window.parts[index].meets && mix.window.parts[index].side == side) {
            loudest = std::max(loudest, mix.window.timeline.voices[index].decibels.constant);
        }
    }
    return loudest;
}

} // namespace

std::optional<Fault> hearLevel(SeamMix& mix) {
    // A slow fade is no jump, unless it leads to a volume that was set far off.
    const double outgoing = volumeOf(mix, SeamSide::outgoing);
    const double incoming = volumeOf(mix, SeamSide::incoming);
    const bool faded = mix.isFaded({400});
    if (!mix.window.continuous || (faded && std::abs(incoming - outgoing) < 6)) {
        return std::nullopt;
    }
    std::optional<Fault> fault = judgeLevel(mix.dry);
    if (!fault || mix.isWritten(*fault, judgeLevel, Decibels{3}) || isEvenedOut(mix)) {
        return std::nullopt;
    }
    if (faded) {
        fault->severity = Severity::note;
    }
    // Where the volumes explain it, the side that is set further from 0 dB is the odd one.
    if (std::abs(incoming - outgoing - fault->level().value) < std::abs(fault->level().value) / 2) {
        fault->blame =
            std::abs(outgoing) > std::abs(incoming) ? SeamSide::outgoing : SeamSide::incoming;
    }
    return fault;
}

} // namespace segue
