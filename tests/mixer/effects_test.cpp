#include "mixer/mixer_fixture.hpp"

#include <complex>

namespace segue::test {
namespace {

class Effects : public MixerFixture {
protected:
    /// Plays `audio` alone through a bus with one effect.
    Samples through(const EffectUse& use, const Audio& audio, std::int64_t frames) {
        timeline.voices.clear();
        timeline.busses.clear();
        play(audio).bus = addBus();
        timeline.busses[0].effects = {use};
        return render(0, frames);
    }
};

Audio impulseOnTheLeft() {
    return audioOf(1, 48000, 2, [](int, int side) { return side == 0; });
}

/// Of the left side of an impulse response.
double responseDecibels(const Samples& stereo, double hertz) {
    std::complex<double> sum;
    for (int frame = 0; frame < std::ssize(stereo) / 2; ++frame) {
        sum += std::polar(1.0, -twoPi * hertz * frame / 48000) *
               static_cast<double>(stereo[2 * frame]);
    }
    return 20 * std::log10(std::abs(sum));
}

/// The bilinear transform's map from a frequency to that of an analogue filter centred on 1.
double warped(double hertz, double centre) {
    return std::tan(twoPi / 2 * hertz / 48000) / std::tan(twoPi / 2 * centre / 48000);
}

TEST_F(Effects, ToneFiltersAreButterworthAtWwisesCutoffs) {
    play(impulseOnTheLeft());
    for (const auto& [value, cutoff] :
         {std::pair{15, 13500.0}, {30, 7000.0}, {45, 1922.0}, {70, 223.0}}) {
        for (const bool isLow : {true, false}) {
            timeline.voices[0].lowpass.constant = isLow ? value : 0;
            timeline.voices[0].highpass.constant = isLow ? 0 : 100 - value;
            const Samples response = render(0, 2000);
            for (const double hertz : {cutoff / 2, cutoff, cutoff * 1.5}) {
                const double expected =
                    -10 * std::log10(1 + std::pow(warped(hertz, cutoff), isLow ? 4 : -4));
                EXPECT_NEAR(responseDecibels(response, hertz), expected, 0.02)
                    << value << " " << hertz;
            }
        }
    }
}

TEST_F(Effects, AFilterAtZeroChangesNoBitAndSweepsWithNoClick) {
    const Audio tone = sineOf(12000, 48000, 100);
    play(tone).lowpass = follow({.moves = {{{2048}, {0}, 0, 90}, {{4096}, {0}, 90, 0}}});
    const Samples mix = render(0, 12000);
    const auto original = [&](int frame) { return tone.samples[2 * frame]; };
    EXPECT_EQ(leftError(mix, 0, 1792, original), 0);
    EXPECT_GT(leftError(mix, 2048, 3840, original), 0.3);
    EXPECT_EQ(leftError(mix, 4096, 12000, original), 0);
    EXPECT_LT(leftError(mix, 1, 12000, [&](int frame) { return mix[2 * frame - 2]; }), 0.02);
}

TEST_F(Effects, FilteredClipsThatMeetSumToTheFilteredWhole) {
    const MediaSource* noise = mediaOf(loopingNoise(8000));
    play(noise, 0, 8000).lowpass.constant = 70;
    const Samples uncut = render(0, 9000);
    timeline.voices.push_back(timeline.voices[0]);
    timeline.voices[0].span.end = timeline.voices[1].span.begin = {3001};
    EXPECT_LT(largestDifference(render(0, 9000), uncut), gainOf(-100));
}

TEST_F(Effects, EqualizerBandsMatchTheCookbooksAnaloguePrototypes) {
    const double a = std::pow(10, 9.0 / 40);
    const double q = 2;
    const double flat = std::sqrt(2);
    for (int type = 0; type <= 8; ++type) {
        const Samples response =
            through(effect(EffectType::parametricEq, {{"OnOffBand2", 1},
                                                      {"FilterTypeBand2", type},
                                                      {"FrequencyBand2", 2000},
                                                      {"GainBand2", 9},
                                                      {"QFactorBand2", q},
                                                      {"OutputLevel", -2}}),
                    impulseOnTheLeft(), 1000);
        for (const double hertz : {300, 1800, 9000}) {
            const std::complex<double> s(0, warped(hertz, 2000));
            const auto resonant = s * s + s / q + 1.0;
            const auto butterworth = s * s + s * flat + 1.0;
            const auto shelf =
                (s * s + s * std::sqrt(a) * flat + a) / (a * s * s + s * std::sqrt(a) * flat + 1.0);
            const std::array expected{1.0 / butterworth,
                                      s * s / butterworth,
                                      s / q / resonant,
                                      (s * s + 1.0) / resonant,
                                      a * shelf,
                                      a / shelf,
                                      (s * s + s * a / q + 1.0) / (s * s + s / (a * q) + 1.0),
                                      1.0 / resonant,
                                      s * s / resonant};
            EXPECT_NEAR(responseDecibels(response, hertz),
                        20 * std::log10(std::abs(expected[type])) - 2, 0.01)
                << "type " << type << " at " << hertz;
        }
    }
}

TEST_F(Effects, SteepEqualizerBandsAreButterworthOfAHigherOrder) {
    for (const int slope : {24, 36, 48}) {
        const Samples response =
            through(effect(EffectType::parametricEq, {{"OnOffBand1", 1},
                                                      {"FilterTypeBand1", 1},
                                                      {"FrequencyBand1", 2000},
                                                      {"RolloffRateBand1", slope}}),
                    impulseOnTheLeft(), 2000);
        for (const double hertz : {1000, 2000, 3000}) {
            EXPECT_NEAR(responseDecibels(response, hertz),
                        -10 * std::log10(1 + std::pow(warped(hertz, 2000), -slope / 3.0)), 0.01);
        }
    }
}

TEST_F(Effects, GainCanBeBypassedAndLeftOutOfStems) {
    EffectUse gain = effect(EffectType::gain, {{"FullBandGain", -20}});
    gain.bypass = follow({.moves = {{{512}, {0}, 0, 1}}});
    const Samples mix = through(gain, steadyLevel(1000, 1), 1000);
    EXPECT_FLOAT_EQ(mix[2 * 256], 0.1F);
    EXPECT_FLOAT_EQ(mix[2 * 384], 0.55F);
    EXPECT_EQ(mix[2 * 512], 1);
    EXPECT_EQ(render(0, 1, {.busEffects = false})[0], 1);
}

TEST_F(Effects, LimitersDelayNothingOnAnyPath) {
    const EffectUse limiter = effect(EffectType::peakLimiter, {{"LookAhead", 0.013}});
    const auto master = addBus();
    const auto aux = addBus(master);
    const auto music = addBus(master);
    timeline.busses[master].effects = {limiter};
    timeline.busses[music].effects = {limiter, limiter};
    timeline.busses[music].sends = {{aux}};
    const Audio noise =
        audioOf(5000, 48000, 2, [](int frame, int) { return (frame % 61) / 1024.0; });
    Voice& voice = play(noise);
    voice.bus = music;
    voice.effects = {limiter};
    voice.sends = {{aux}, {master}};
    EXPECT_EQ(leftError(render(0, 5000), 0, 5000,
                        [&](int frame) { return 4 * noise.samples[2 * frame]; }),
              0);
}

TEST_F(Effects, TheLimiterIsDownBeforeAPeakAndReleasesInItsTime) {
    const Audio burst = audioOf(20000, 48000, 2, [](int frame, int side) {
        return side == 0 && frame >= 4800 && frame < 9600 ? 1 : 0.01;
    });
    EffectUse limiter =
        effect(EffectType::peakLimiter, {{"Threshold", -20}, {"Ratio", 10}, {"OutputGain", 6}});
    const Samples mix = through(limiter, burst, 20000);
    const auto gainOnTheRight = [&](int frame) {
        return 20 * std::log10(mix[2 * frame + 1] / 0.01) - 6;
    };
    EXPECT_NEAR(gainOnTheRight(4800 - 480), 0, 1e-4);
    EXPECT_NEAR(gainOnTheRight(4800 - 240), -9, 1e-3);
    EXPECT_LT(leftError(mix, 4800, 9600, [](int) { return gainOf(-18 + 6); }), 1e-6);
    // Spreading the gain over the look-ahead holds the release back by half of that.
    EXPECT_NEAR(gainOnTheRight(9600 + 240 + 4800), -1.8, 0.03);

    limiter.parameters["ChannelLink"].constant = 0;
    EXPECT_NEAR(through(limiter, burst, 6000)[2 * 5000 + 1], 0.01 * gainOf(6), 1e-7);
}

TEST_F(Effects, TheCompressorFollowsItsRatioAttackAndRelease) {
    const Audio steps =
        audioOf(60000, 48000, 2, [](int frame, int) { return frame < 36000 ? 1 : 0.01; });
    const Samples mix = through(
        effect(EffectType::compressor,
               {{"Threshold", -20}, {"Ratio", 4}, {"AttackTime", 0.2}, {"ReleaseTime", 0.4}}),
        steps, 60000);
    // The detector adds a few ms to the attack, and takes 50 ms to fall the 20 dB to the threshold.
    EXPECT_NEAR(rmsDecibels(mix, 9600, 9601), -15 * 0.9, 0.1);
    EXPECT_NEAR(rmsDecibels(mix, 35000, 35001), -15, 0.01);
    EXPECT_NEAR(rmsDecibels(mix, 36000 + 1200 + 19200, 36000 + 1201 + 19200), -40 - 1.5, 0.05);
}

TEST_F(Effects, TheCompressorHearsRmsAndTheExpanderActsBelowItsThreshold) {
    const Audio tone = sineOf(20000, 48000, 1000, gainOf(-30) * std::sqrt(2));
    const auto levelThrough = [&](EffectType type, double threshold) {
        const auto use =
            effect(type, {{"Threshold", threshold}, {"Ratio", 2}, {"AttackTime", 0.05}});
        return rmsDecibels(through(use, tone, 20000), 15200, 20000);
    };
    EXPECT_NEAR(levelThrough(EffectType::compressor, -40), -35, 0.02);
    EXPECT_NEAR(levelThrough(EffectType::compressor, -20), -30, 0.001);
    EXPECT_NEAR(levelThrough(EffectType::expander, -20), -40, 0.03);
    EXPECT_NEAR(levelThrough(EffectType::expander, -40), -30, 0.001);
}

std::map<int, float> nonzeroSamples(const Samples& stereo) {
    std::map<int, float> found;
    for (int i = 0; i < std::ssize(stereo); ++i) {
        if (stereo[i] != 0) {
            found[i] = std::round(stereo[i] * 1e5F) / 1e5F;
        }
    }
    return found;
}

TEST_F(Effects, TheDelayEchoesOnExactFramesAndLengthensTheTail) {
    const auto delay =
        effect(EffectType::delay, {{"DelayTime", 0.01}, {"Feedback", 50}, {"WetDryMix", 25}});
    EXPECT_EQ(nonzeroSamples(through(delay, impulseOnTheLeft(), 1500)),
              (std::map<int, float>{
                  {0, 0.75F}, {2 * 480, 0.25F}, {2 * 960, 0.125F}, {2 * 1440, 0.0625F}}));
    // 0.5^13 is the last repeat above -80 dB.
    EXPECT_EQ(Mixer(timeline, store).tail(), Frames{14 * 480});
}

TEST_F(Effects, TheStereoDelayFeedsBackAndAcross) {
    const auto delay = effect(EffectType::stereoDelay, {{"LeftDelayTime", 0.01},
                                                        {"RightDelayTime", 0.0025},
                                                        {"EnableFeedback", 1},
                                                        {"EnableCrossFeed", 1},
                                                        {"LeftFeedback", -20},
                                                        {"RightFeedback", -200},
                                                        {"LeftCrossfeed", -40},
                                                        {"RightCrossfeed", -200},
                                                        {"DryLevel", -20},
                                                        {"WetLevel", 20}});
    EXPECT_EQ(
        nonzeroSamples(through(delay, impulseOnTheLeft(), 1200)),
        (std::map<int, float>{
            {0, 0.1F}, {2 * 480, 10}, {2 * 600 + 1, 0.1F}, {2 * 960, 1}, {2 * 1080 + 1, 0.01F}}));
}

TEST_F(Effects, TheStereoDelayTakesItsOwnSideADownmixOrNothing) {
    const auto echoesFor = [&](int leftInput, int rightInput) {
        const auto delay = effect(EffectType::stereoDelay, {{"LeftDelayTime", 0.001},
                                                            {"RightDelayTime", 0.002},
                                                            {"LeftInputType", leftInput},
                                                            {"RightInputType", rightInput},
                                                            {"DryLevel", -200}});
        const Audio impulse = audioOf(1, 48000, 2, [](int, int side) { return 1 + side; });
        return nonzeroSamples(through(delay, impulse, 200));
    };
    using Echoes = std::map<int, float>;
    EXPECT_EQ(echoesFor(0, 0), (Echoes{{2 * 48, 1}, {2 * 96 + 1, 2}}));
    EXPECT_EQ(echoesFor(2, 3), (Echoes{{2 * 48, 2.12132F}}));
    EXPECT_EQ(echoesFor(1, 2), (Echoes{{2 * 96 + 1, 2.12132F}}));
}

TEST_F(Effects, TheStereoDelayFiltersOnlyItsEchoes) {
    // By its filter type, the Parametric EQ's number for the same response.
    const std::map<int, int> bandTypes{{1, 4}, {2, 6}, {3, 5}, {4, 0}, {5, 1}, {6, 2}, {7, 3}};
    for (const auto& [type, bandType] : bandTypes) {
        const Samples band =
            through(effect(EffectType::parametricEq, {{"OnOffBand1", 1},
                                                      {"FilterTypeBand1", bandType},
                                                      {"FrequencyBand1", 3000},
                                                      {"QFactorBand1", 3},
                                                      {"GainBand1", -9}}),
                    impulseOnTheLeft(), 500);
        const Samples mix = through(effect(EffectType::stereoDelay, {{"LeftDelayTime", 0.01},
                                                                     {"FilterType", type},
                                                                     {"FilterFrequency", 3000},
                                                                     {"FilterQFactor", 3},
                                                                     {"FilterGain", -9}}),
                                    impulseOnTheLeft(), 980);
        EXPECT_EQ(leftError(mix, 0, 480, [](int frame) { return frame == 0; }), 0) << type;
        EXPECT_LT(largestDifference(std::span(mix).subspan(2 * 480), band), 1e-6) << type;
    }
}

TEST_F(Effects, AVoiceRingsOnInLivePlayWhenItsFeedbackRisesAfterItBegan) {
    EffectUse delay = effect(EffectType::delay, {{"DelayTime", 0.01}, {"WetDryMix", 100}});
    delay.parameters["Feedback"] = follow({});
    play(impulseOnTheLeft(), 0).effects = {delay};
    play(impulseOnTheLeft(), 1000).effects = {delay};
    Mixer live(timeline, store);
    Samples heard(2 * 6000);
    live.render({0}, std::span(heard).first(2 * 256));
    timeline.signals[0].moves = {{{1200}, {0}, 0, 50}};
    live.render({256}, std::span(heard).subspan(2 * 256));
    EXPECT_FLOAT_EQ(heard[2 * (1000 + 10 * 480)], 0x1p-9F);
    EXPECT_EQ(largestDifference(heard, render(0, 6000)), 0);
}

class Meters : public MixerFixture {
protected:
    static constexpr double stepSeconds = 256.0 / 48000;

    /// The Meter's level in dB at each of the first points of the grid, as a voice that follows
    /// it hears it.
    std::vector<double> levelsFor(const Audio& audio, std::map<std::string, double> settings) {
        constexpr ShortId parameter = 7;
        settings.insert({{"Min", -40}, {"ReleaseTime", 0}});
        timeline = {};
        const auto metered = addBus();
        timeline.busses[metered].decibels.constant = -200;
        timeline.busses[metered].effects = {effect(EffectType::meter, settings, parameter)};
        play(audio).bus = metered;
        play(steadyLevel(3000, 1)).decibels = follow({.gameParameter = parameter});
        const Samples mix = render(0, 3000);
        std::vector<double> levels;
        for (int point = 1; point < 8; ++point) {
            levels.push_back(std::round(rmsDecibels(mix, 256 * point, 256 * point + 1) * 10) / 10);
        }
        return levels;
    }
};

TEST_F(Meters, ReadThePeakOrTheRmsOfBothSides) {
    const Audio leftOnly = audioOf(512, 48000, 2, [](int frame, int side) {
        return side == 0 ? 0.1 * std::sin(twoPi * frame / 32) : 0;
    });
    EXPECT_THAT(levelsFor(leftOnly, {}), testing::ElementsAre(-40, -20, -20, -40, -40, -40, -40));
    EXPECT_THAT(levelsFor(leftOnly, {{"MeterMode", 1}}),
                testing::ElementsAre(-40, -26, -26, -40, -40, -40, -40));
}

TEST_F(Meters, RiseTenDecibelsInTheirAttackTimeAndStopAtTheirMaximum) {
    EXPECT_THAT(levelsFor(steadyLevel(3000, 1), {{"AttackTime", 2 * stepSeconds}, {"Max", -22}}),
                testing::ElementsAre(-40, -35, -30, -25, -22, -22, -22));
}

TEST_F(Meters, WithAnInfiniteHoldKeepTheirHighestLevelInAnyWindow) {
    EXPECT_THAT(levelsFor(steadyLevel(256, 0.1), {{"InfiniteHold", 1}}),
                testing::ElementsAre(-40, -20, -20, -20, -20, -20, -20));
    timeline.voices[1].span.end = never;
    timeline.voices[1].loop = VoiceLoop{{{0}, {3000}}, 0};
    EXPECT_FLOAT_EQ(render(100'000, 100'001)[0], 0.1F);
}

TEST_F(Effects, AMeterDucksTheMusicOneStepLaterThenHoldsAndReleases) {
    constexpr ShortId sideChain = 7;
    const double stepSeconds = 256.0 / 48000;
    const auto speech = addBus();
    timeline.busses[speech].decibels.constant = -200;
    timeline.busses[speech].effects = {effect(
        EffectType::meter,
        {{"Min", -40}, {"Hold", 2.5 * stepSeconds}, {"ReleaseTime", stepSeconds}}, sideChain)};
    const Curve ducking{{{-40, 0}, {0, -40}}};
    play(steadyLevel(5000, 1)).decibels =
        follow({.initial = -40, .gameParameter = sideChain}, &ducking);
    play(steadyLevel(512, 0.1), 1024).bus = speech;
    const Samples mix = render(0, 5000);
    const std::array expected{0, 0, 0, 0, 0, 0, -20, -20, -20, -20, -10, 0, 0};
    for (int point = 0; point < std::ssize(expected); ++point) {
        EXPECT_NEAR(mix[2 * 256 * point], gainOf(expected[point]), 1e-6) << point;
    }
}

} // namespace
} // namespace segue::test
