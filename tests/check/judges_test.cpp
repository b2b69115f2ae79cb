#include "analysis/hearing.hpp"
#include "analysis/spectrum.hpp"
#include "base/random.hpp"
#include "check/audio/faults.hpp"
#include "sounds.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The faults at 3 s, from the audio alone.
std::vector<Fault> faultsIn(const Audio& audio, std::int64_t markerOffset = 0) {
    Excerpt excerpt({audio.hertz}, {std::int64_t{3} * audio.hertz + markerOffset},
                    {{0}, {audio.frames()}}, [&](FramePos from, std::span<float> stereo) {
                        for (std::size_t at = 0; at < stereo.size(); ++at) {
                            stereo[at] =
                                audio.samples.at(static_cast<std::size_t>(from.index) + at / 2);
                        }
                    });
    return judgeAudio(excerpt);
}

std::vector<std::string> heardIn(const Audio& audio, std::int64_t markerOffset = 0) {
    std::vector<std::string> heard;
    for (const Fault& fault : faultsIn(audio, markerOffset)) {
        if (fault.severity != Severity::note) {
            heard.push_back(fmt::format("{} {}", nameOf(fault.severity), nameOf(fault.kind)));
        }
    }
    return heard;
}

Audio repeated(const Audio& part, int times) {
    return times == 1 ? part : joined(repeated(part, times - 1), part);
}

void addByBand(std::span<const float> powers, SampleRate rate, Bands& bands) {
    const auto length = static_cast<double>(2 * (powers.size() - 1));
    for (std::size_t band = 0, bin = 0; band < bandCount; ++band) {
        const double top = std::round(std::min(bandTopsHertz[band] / rate.hertz, 0.5) * length);
        for (; static_cast<double>(bin) < top; ++bin) {
            // The first bin has no mirror image.
            bands[band] += bin == 0 ? powers[bin] / 2 : powers[bin];
        }
    }
}

TEST(Hearing, AFullScaleSineIsAtMinusThreeDecibelsInItsBand) {
    std::vector<float> stereo(2048);
    for (std::size_t frame = 0; frame < 1024; ++frame) {
        stereo[2 * frame] = stereo[2 * frame + 1] =
            static_cast<float>(std::sin(0.26 * static_cast<double>(frame)));
    }
    const Bands bands = bandPowers(stereo, {48000});
    EXPECT_NEAR(powerToDecibels(bands[4]), -3.01, 0.05);
    EXPECT_LT(powerToDecibels(bands[2]), -80);
}

TEST(Hearing, EachStretchHasTheBandsThatAPlainTransformGivesIt) {
    RandomStream random(7, 0);
    const SampleRate rate{44100};
    for (const std::size_t length : {8U, 256U, 512U}) {
        const std::size_t hop = length / 4;
        std::vector<float> stereo(2 * (length + 10 * hop));
        std::ranges::generate(stereo, [&] { return static_cast<float>(random.between(-1, 1)); });
        const std::vector<Bands> stretches = bandPowersOverTime(
            stereo, rate, static_cast<std::int64_t>(length), static_cast<std::int64_t>(hop));
        ASSERT_EQ(stretches.size(), 11U);
        RealTransform plain(length);
        for (std::size_t index = 0; index < stretches.size(); ++index) {
            Bands expected{};
            for (const std::size_t channel : {0U, 1U}) {
                std::vector<float> samples(length);
                for (std::size_t at = 0; at < length; ++at) {
                    samples[at] = stereo[2 * (index * hop + at) + channel];
                }
                addByBand(plain.powers(samples), rate, expected);
            }
            for (std::size_t band = 0; band < bandCount; ++band) {
                EXPECT_NEAR(stretches[index][band], expected[band] / 2, 1e-6) << length;
            }
        }
    }
}

TEST(Excerpt, RendersEachFrameOnceAndOnlyWhereThereIsAudio) {
    std::vector<std::pair<std::int64_t, std::size_t>> calls;
    Excerpt excerpt({1000}, {10}, {{0}, {15}}, [&](FramePos from, std::span<float> stereo) {
        calls.emplace_back(from.index, stereo.size() / 2);
        std::ranges::fill(stereo, 1.0F);
    });
    EXPECT_EQ(excerpt.power(-2, 2), 1);
    EXPECT_EQ(excerpt.power(-20, 10), 0.5);
    EXPECT_THAT(calls, ElementsAre(std::pair(8, 4U), std::pair(0, 8U), std::pair(12, 3U)));
}

TEST(AudioJudges, PassSteadySoundAndSilence) {
    EXPECT_THAT(faultsIn(chord(6)), IsEmpty());
    EXPECT_THAT(faultsIn(loopingNoise(6 * 48000, 48000, 1)), IsEmpty());
    EXPECT_THAT(faultsIn(silent(6)), IsEmpty());
}

TEST(AudioJudges, HearASpliceAtEveryRate) {
    for (const int hertz : {8000, 44100, 96000}) {
        Audio audio = loopingTone(std::int64_t{6} * hertz, hertz, 1);
        for (float& sample : std::span(audio.samples).last(audio.samples.size() / 2)) {
            sample = -sample;
        }
        EXPECT_THAT(heardIn(audio), ElementsAre("error click")) << hertz;
    }
}

TEST(AudioJudges, FindTheCutWhenTheMarkerIsALittleOff) {
    const std::vector<Fault> faults = faultsIn(joined(chord(3), chord(3, -0.3)), -30);
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_EQ(faults[0].kind, DiagnosticKind::click);
    EXPECT_NEAR(static_cast<double>(faults[0].offset.count), 30, 1);
}

TEST(AudioJudges, GradeAClickByWhatMasksIt) {
    const Audio step = joined(chord(3, 0.3), chord(3, 0.25));
    EXPECT_THAT(heardIn(step), ElementsAre("error click"));
    RandomStream noise(2, 2);
    Audio hissing = step;
    for (float& sample : hissing.samples) {
        sample += static_cast<float>(noise.between(-0.2, 0.2));
    }
    EXPECT_THAT(heardIn(hissing), IsEmpty());
    EXPECT_THAT(heardIn(joined(chord(3, 0.0003), chord(3, -0.0003))), IsEmpty());
}

TEST(AudioJudges, ADrumOnTheDownbeatIsNoClick) {
    EXPECT_THAT(heardIn(mixed(chord(6), drum(), 3)), IsEmpty());
}

TEST(AudioJudges, MusicThatClicksOnEveryBeatIsLeftAlone) {
    const Audio beat = joined(chord(0.5, 0.3, 40), chord(0.5, -0.3, 40));
    EXPECT_THAT(heardIn(repeated(beat, 6)), IsEmpty());
}

TEST(AudioJudges, MeasureAGap) {
    const std::vector<Fault> faults = faultsIn(joined(joined(chord(3), silent(0.04)), chord(3)));
    const auto gap = std::ranges::find(faults, DiagnosticKind::gap, &Fault::kind);
    ASSERT_NE(gap, faults.end());
    EXPECT_EQ(gap->severity, Severity::error);
    EXPECT_NEAR(gap->length().count, 40, 0.6);
    EXPECT_EQ(gap->offset, Frames{});
}

TEST(AudioJudges, RestsAndShortFadesAreNoGap) {
    EXPECT_THAT(heardIn(repeated(joined(faded(chord(0.4), 0.01), silent(0.1)), 12)), IsEmpty());
    EXPECT_THAT(heardIn(repeated(faded(chord(3), 0.01), 2)), IsEmpty());
}

TEST(AudioJudges, HearAFaderJumpButNotOneLoudNote) {
    Audio jump = chord(6);
    for (std::size_t frame = 0; frame < jump.samples.size(); ++frame) {
        const double share =
            std::clamp((static_cast<double>(frame) / soundHertz - 2.99) / 0.02, 0.0, 1.0);
        jump.samples[frame] *= static_cast<float>(std::pow(10, -0.45 * share));
    }
    ASSERT_THAT(heardIn(jump), ElementsAre("warning level"));
    EXPECT_NEAR(faultsIn(jump)[0].level().value, -9, 0.1);
    EXPECT_THAT(heardIn(mixed(chord(6, 0.1), struck(3, 1.5), 3)), IsEmpty());
}

TEST(AudioJudges, HearSoundThatStopsDead) {
    EXPECT_THAT(heardIn(joined(faded(chord(3), 0.008), silent(3))), ElementsAre("warning tail"));
    EXPECT_THAT(heardIn(joined(struck(3, 2), silent(3))), IsEmpty());
}

TEST(AudioJudges, HearFlatTopsOnlyIfTheyBelongToTheSeam) {
    const auto clipped = [](Audio audio) {
        for (float& sample : audio.samples) {
            sample = std::clamp(sample, -0.4F, 0.4F);
        }
        return audio;
    };
    EXPECT_THAT(heardIn(clipped(mixed(chord(6), faded(chord(0.3), 0.02), 3))),
                ElementsAre("error clip"));
    EXPECT_THAT(heardIn(clipped(chord(6, 0.6))), IsEmpty());
}

TEST(AudioJudges, CopeWithAMarkerAtEitherEndAndWithAnyRate) {
    EXPECT_THAT(heardIn(chord(6), -std::int64_t{3} * soundHertz), IsEmpty());
    EXPECT_THAT(heardIn(chord(3)), IsEmpty());
    for (const int hertz : {300, 384'000}) {
        Audio step{hertz, 1, std::vector<float>(static_cast<std::size_t>(hertz) * 3, 0.3F)};
        step.samples.resize(step.samples.size() * 2, -0.3F);
        // At the lowest rate, there is no band high enough for a click.
        EXPECT_EQ(heardIn(step).size(), hertz == 300 ? 0U : 1U) << hertz;
    }
}

} // namespace
} // namespace segue::test
