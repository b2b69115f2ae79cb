#pragma once

#include "audio_files/audio_files.hpp"
#include "audio_files/difference.hpp"
#include "base/files.hpp"
#include "mixer/mixer.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <numbers>

namespace segue::test {

using Samples = std::vector<float>;
inline constexpr double twoPi = 2 * std::numbers::pi;

/// `sample(frame, channel)` gives each value.
template <typename Sample>
Audio audioOf(int frames, int hertz, int channels, const Sample& sample) {
    Audio audio{hertz, channels, Samples(static_cast<std::size_t>(frames) * channels)};
    for (int i = 0; i < frames * channels; ++i) {
        audio.samples[i] = static_cast<float>(sample(i / channels, i % channels));
    }
    return audio;
}

inline Audio steadyLevel(int frames, double level) {
    return audioOf(frames, 48000, 2, [=](int, int) { return level; });
}

inline Audio sineOf(int frames, int hertz, double toneHertz, double level = 0.5) {
    return audioOf(frames, hertz, 2, [=](int frame, int) {
        return level * std::sin(twoPi * toneHertz * frame / hertz);
    });
}

/// The largest difference between the left side and `expected(frame)`, from `begin` to `end`.
template <typename Expected>
double leftError(const Samples& stereo, int begin, int end, const Expected& expected) {
    double worst = 0;
    for (int frame = begin; frame < end; ++frame) {
        worst = worseOf(worst, stereo.at(2 * static_cast<std::size_t>(frame)) - expected(frame));
    }
    return worst;
}

/// Of the left side.
inline double rmsDecibels(const Samples& stereo, int begin, int end) {
    double energy = 0;
    for (int frame = begin; frame < end; ++frame) {
        energy += std::pow(stereo.at(2 * static_cast<std::size_t>(frame)), 2);
    }
    return 10 * std::log10(energy / (end - begin));
}

inline double gainOf(double decibels) {
    return std::pow(10, decibels / 20);
}

/// Builds Timelines by hand, at 48 kHz.
class MixerFixture : public testing::Test {
protected:
    const MediaSource* mediaOf(const Audio& audio) {
        const auto name = std::to_string(sources.size()) + ".wav";
        const auto path = folder.write(name, encode(audio, Codec::wavFloat));
        return &sources.emplace_back(MediaSource{name, MediaFile{toUtf8(path)}});
    }

    /// The reference holds until the next voice is added.
    Voice& play(const MediaSource* media, std::int64_t begin, std::int64_t end) {
        Voice& voice = timeline.voices.emplace_back();
        voice.media = media;
        voice.span = {{begin}, {end}};
        voice.pace = Pace({begin});
        return voice;
    }
    Voice& play(const Audio& audio, std::int64_t begin = 0) {
        return play(mediaOf(audio), begin,
                    begin + (audio.frames() * 48000 + audio.hertz / 2) / audio.hertz);
    }

    std::size_t addBus(std::size_t parent = noIndex) {
        timeline.busses.emplace_back().bus = parent;
        return timeline.busses.size() - 1;
    }

    Control follow(Signal signal, const Curve* curve = nullptr) {
        timeline.signals.push_back(std::move(signal));
        return {.terms = {{timeline.signals.size() - 1, curve}}};
    }

    EffectUse effect(EffectType type, const std::map<std::string, double>& parameters,
                     ShortId meterOutput = 0) {
        EffectUse use{&effects.emplace_back(Effect{.type = type, .meterOutput = meterOutput})};
        for (const auto& [name, value] : parameters) {
            use.parameters[name].constant = value;
        }
        return use;
    }

    Samples render(std::int64_t begin, std::int64_t end, MixOptions options = {}) {
        Samples stereo(2 * static_cast<std::size_t>(end - begin), 99);
        Mixer(timeline, store, std::move(options)).render({begin}, stereo);
        return stereo;
    }

    ScratchFolder folder;
    std::deque<MediaSource> sources;
    std::deque<Effect> effects;
    MediaStore store;
    Timeline timeline;
};

} // namespace segue::test
