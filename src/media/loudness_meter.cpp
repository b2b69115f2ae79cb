#include "media/loudness_meter.hpp"

#include <ebur128.h>

#include <bit>

namespace segue {
namespace {

/// How R 128 weights the speaker of one bit of a channel mask.
int loudnessChannel(std::uint32_t speaker) {
    constexpr std::uint32_t lowFrequency = 0x8;
    constexpr std::uint32_t surrounds = 0x630;
    if (speaker == lowFrequency) {
        return EBUR128_UNUSED;
    }
    return (speaker & surrounds) != 0 ? EBUR128_LEFT_SURROUND : EBUR128_CENTER;
}

} // namespace

std::optional<Decibels> measureSourceLoudness(MediaReader& reader, LoudnessMeasure measure) {
    const MediaInfo& info = reader.info();
    // R 128's filter has a shelf at 1.7 kHz, which a lower rate cannot hold: there, frames repeat.
    const int repeats = (7999 + info.rate.hertz) / info.rate.hertz;
    const auto destroy = [](ebur128_state* state) { ebur128_destroy(&state); };
    const std::unique_ptr<ebur128_state, decltype(destroy)> meter(
        ebur128_init(info.channels, info.rate.hertz * repeats, EBUR128_MODE_I));
    if (!meter || info.length == Frames{}) {
        return std::nullopt;
    }
    std::uint32_t speakers = reader.channelMask();
    for (int channel = 0; channel < info.channels; ++channel) {
        ebur128_set_channel(meter.get(), channel, loudnessChannel(speakers & (0 - speakers)));
        speakers &= speakers - 1;
    }

    // Wwise's Momentary Max is over 100 ms, every 25 ms, where R 128's is over 400 ms. A sound that
    // is shorter than one window is measured with silence after it.
    const bool isMomentary = measure == LoudnessMeasure::momentaryMax;
    const Frames step{isMomentary ? (info.rate.hertz + 20) / 40 : (info.rate.hertz + 5) / 10};
    const FramePos end = FramePos{} + std::max(info.length, step * 4);
    std::vector<float> samples(step.count * info.channels);
    double loudness = -HUGE_VAL;
    for (FramePos at; at < end; at += step) {
        reader.read(at, samples);
        const std::int64_t count = std::min(step, end - at).count;
        if (repeats == 1) {
            ebur128_add_frames_float(meter.get(), samples.data(), count);
        }
        for (std::int64_t i = 0; repeats > 1 && i < count * repeats; ++i) {
            ebur128_add_frames_float(meter.get(), &samples[i / repeats * info.channels], 1);
        }
        if (isMomentary) {
            double momentary = loudness;
            ebur128_loudness_window(meter.get(), 100, &momentary);
            loudness = std::max(loudness, momentary);
        }
    }
    if (!isMomentary) {
        ebur128_loudness_global(meter.get(), &loudness);
    }
    return loudness > silence.value ? std::optional(Decibels{loudness}) : std::nullopt;
}

} // namespace segue
