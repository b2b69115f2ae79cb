#include "mixer/mixer_fixture.hpp"

namespace segue::test {
namespace {

using Voices = MixerFixture;

Audio countingFrames(int frames) {
    return audioOf(frames, 48000, 2,
                   [](int frame, int side) { return (frame + 1) * (side == 0 ? 1 : -1); });
}

std::vector<float> leftOf(const Samples& stereo) {
    std::vector<float> left;
    for (std::size_t i = 0; i < stereo.size(); i += 2) {
        left.push_back(stereo[i]);
    }
    return left;
}

TEST_F(Voices, PlayTheirFramesUntouchedBetweenHardEdges) {
    play(mediaOf(countingFrames(10)), 2, 5).sourceOffset = {4};
    EXPECT_THAT(render(1, 6), testing::ElementsAre(0, 0, 5, -5, 6, -6, 7, -7, 0, 0));
}

TEST_F(Voices, UnrollALoopAndThenPlayTheRest) {
    play(mediaOf(countingFrames(6)), 0, 100).loop = VoiceLoop{{{2}, {4}}, 3};
    EXPECT_THAT(leftOf(render(0, 11)), testing::ElementsAre(1, 2, 3, 4, 3, 4, 3, 4, 5, 6, 0));
}

TEST_F(Voices, LoopEndlesslyWithSilenceWhereTheRegionPassesTheMedia) {
    play(mediaOf(countingFrames(2)), 0, never.index).loop = VoiceLoop{{{0}, {3}}, 0};
    EXPECT_THAT(leftOf(render(3'000'000'001, 3'000'000'008)),
                testing::ElementsAre(2, 0, 1, 2, 0, 1, 2));
}

TEST_F(Voices, AreSilentInAPauseAndGoOnFromWhereTheyWere) {
    Voice& voice = play(mediaOf(countingFrames(6)), 0, 9);
    voice.pace.setSpeed({2}, 0);
    voice.pace.setSpeed({5}, 1);
    EXPECT_THAT(leftOf(render(0, 9)), testing::ElementsAre(1, 2, 0, 0, 0, 3, 4, 5, 6));
}

TEST_F(Voices, WithMissingMediaAreSilent) {
    play(&sources.emplace_back(MediaSource{"gone", MediaFile{toUtf8(folder / "gone.wav")}}), 0, 4);
    EXPECT_THAT(render(0, 4), testing::Each(0));
}

TEST_F(Voices, CanBePickedOut) {
    play(steadyLevel(1, 0.25));
    play(steadyLevel(1, 0.5));
    EXPECT_EQ(render(0, 1)[0], 0.75);
    EXPECT_EQ(render(0, 1, {.voices = [](std::size_t voice) { return voice == 1; }})[0], 0.5);
}

TEST_F(Voices, FoldDownToStereo) {
    // Frame n has only channel n: L, R, C, LFE, and two surrounds.
    play(audioOf(6, 48000, 6, [](int frame, int channel) { return frame == channel; }));
    play(audioOf(1, 48000, 1, [](int, int) { return 1; }), 6);
    const float h = 0.70710678F;
    EXPECT_THAT(render(0, 7), testing::ElementsAre(1, 0, 0, 1, h, h, 0, 0, h, 0, 0, h, h, h));
}

TEST_F(Voices, AddUpTheGainsOfTheirBusses) {
    const auto master = addBus();
    const auto music = addBus(master);
    timeline.busses[master].decibels.constant = -1;
    timeline.busses[music].decibels.constant = -2;
    timeline.busses[music].outputDecibels.constant = 4;
    Voice& voice = play(steadyLevel(1, 1));
    voice.bus = music;
    voice.decibels.constant = -8;
    voice.outputDecibels.constant = -13;
    EXPECT_FLOAT_EQ(render(0, 1)[0], 0.1F);
    timeline.busses[master].decibels.constant = -200;
    timeline.busses[music].outputDecibels.constant = 100;
    EXPECT_EQ(render(0, 1)[0], 0);
}

TEST_F(Voices, MultiplyTheirFadesAtEveryFrame) {
    play(steadyLevel(30000, 1)).fades = {{{{100}, {20100}}, 0, 1, CurveShape::sine},
                                         {{{10000}, {10400}}, 1, 0.5, CurveShape::linear},
                                         {{{20000}, {25000}}, 1, 0, CurveShape::constant}};
    const auto expected = [](int frame) {
        return std::sin(std::clamp((frame - 100) / 20000.0, 0.0, 1.0) * twoPi / 4) *
               (1 - std::clamp((frame - 10000) / 400.0, 0.0, 1.0) / 2) * (frame < 25000 ? 1 : 0);
    };
    EXPECT_LT(leftError(render(0, 30000), 0, 30000, expected), 1e-6);
}

TEST_F(Voices, FollowControlsInStraightLinesBetweenGridPoints) {
    play(steadyLevel(2000, 1)).decibels = follow({.moves = {{{512}, {512}, 0, -40}}});
    const Samples mix = render(0, 2000);
    EXPECT_EQ(mix[2 * 512], 1);
    EXPECT_FLOAT_EQ(mix[2 * 640], 0.55F);
    EXPECT_FLOAT_EQ(mix[2 * 768], 0.1F);
    EXPECT_FLOAT_EQ(mix[2 * 1500], 0.01F);
}

TEST_F(Voices, StartAtAValueThatIsSetOnTheirFirstFrame) {
    play(steadyLevel(10, 1), 300).decibels = follow({.moves = {{{300}, {0}, 0, -20}}});
    EXPECT_FLOAT_EQ(render(300, 301)[0], 0.1F);
}

TEST_F(Voices, ReadAutomationAtTheirOwnTime) {
    const Curve curve{{{0, 0}, {1, -75}}};
    play(steadyLevel(20000, 1), 1024).decibels.terms = {{voiceSeconds, &curve}};
    EXPECT_FLOAT_EQ(render(1024 + 12800, 1024 + 12801)[0], 0.1F);
}

TEST_F(Voices, PanWithConstantPower) {
    play(steadyLevel(1, 1)).panLeftRight.constant = -100;
    play(steadyLevel(1, 1), 1).panLeftRight.constant = 44;
    EXPECT_THAT(render(0, 2),
                testing::Pointwise(testing::FloatEq(), {1.4142135F, 0.0F, 0.7483315F, 1.2F}));
}

TEST_F(Voices, SendAheadOfTheOutputGainAndFilters) {
    const auto aux = addBus();
    const auto music = addBus();
    timeline.busses[aux].decibels.constant = -20;
    timeline.busses[music].sends = {{aux, {.constant = -40}}};
    timeline.busses[music].outputHighpass.constant = 50;
    Voice& voice = play(steadyLevel(4000, 1));
    voice.bus = music;
    voice.decibels.constant = 20;
    voice.outputDecibels.constant = -20;
    voice.sends = {{aux, {.constant = -20}}};
    EXPECT_NEAR(render(3000, 3001)[0], 0.1 + 0.001, 1e-6);
}

TEST_F(Voices, ThatRepeatAreMixedInEveryPassWithItsOwnGainAndEnd) {
    const std::array stems{mediaOf(loopingNoise(45000)), mediaOf(loopingNoise(41000, 44100))};
    for (int pass = 0; pass < 6; ++pass) {
        for (const MediaSource* stem : stems) {
            const int begin = 700 + pass * 40001;
            play(stem, begin, begin + (pass == 3 ? 20000 : 45000)).decibels.constant = -pass;
        }
    }
    Samples inTimeOrder;
    Mixer(timeline, store)
        .stream({{5000}, {260000}}, Mixer::Order::inOrder,
                [&](FramePos, std::span<const float> block) {
                    inTimeOrder.insert(inTimeOrder.end(), block.begin(), block.end());
                });
    EXPECT_EQ(largestDifference(render(5000, 260000, {.jobs = 2}), inTimeOrder), 0);
}

TEST_F(Voices, ThatRepeatUnchangedAreStillToldFromAPassThatDiffers) {
    const Audio noise = loopingNoise(40000);
    const std::array stems{mediaOf(noise), mediaOf(steadyLevel(40000, 1))};
    for (int pass = 0; pass < 40; ++pass) {
        Voice& voice = play(stems[0], pass * 40000, (pass + 1) * 40000);
        if (pass == 7) {
            voice.fades = {{{{7 * 40000 + 100}, {7 * 40000 + 100}}, 1, 0}};
        }
    }
    play(stems[1], 3 * 40000 + 5, 3 * 40000 + 6);
    const auto expected = [&](int frame) {
        const bool isFaded = frame >= 7 * 40000 + 100 && frame < 8 * 40000;
        return isFaded ? 0 : noise.samples[2 * (frame % 40000)] + (frame == 120005 ? 1.0F : 0);
    };
    EXPECT_EQ(leftError(render(0, 40 * 40000), 0, 40 * 40000, expected), 0);
}

TEST_F(Voices, SurviveAbsurdNumbers) {
    const MediaSource* tone = mediaOf(sineOf(2000, 44100, 440));
    for (const double absurd : {std::nan(""), 1e300, -1e300, 1e-300, 1e6}) {
        Voice& voice = play(tone, 0, 600);
        voice.pace = Pace({0}, absurd);
        voice.decibels.constant = voice.lowpass.constant = voice.panLeftRight.constant = absurd;
        voice.effects = {
            effect(EffectType::peakLimiter, {{"LookAhead", absurd}, {"Ratio", absurd}}),
            effect(EffectType::delay, {{"DelayTime", absurd}, {"Feedback", absurd}}),
            effect(EffectType::expander, {{"AttackTime", absurd}, {"Threshold", absurd}}),
            effect(EffectType::parametricEq,
                   {{"OnOffBand1", 1}, {"QFactorBand1", absurd}, {"GainBand1", absurd}})};
        timeline.voices.push_back(timeline.voices.back());
        timeline.voices.back().pace = Pace({0});
    }
    EXPECT_TRUE(
        std::ranges::all_of(render(0, 1000), [](float sample) { return std::isfinite(sample); }));
}

TEST_F(Voices, StreamStopsAtAFailingSink) {
    play(steadyLevel(10, 1)).lowpass.constant = 20;
    const auto failLater = [](FramePos at, std::span<const float>) {
        if (at.index > 50000) {
            throw std::range_error("full");
        }
    };
    for (const auto order : {Mixer::Order::inOrder, Mixer::Order::any}) {
        Mixer mixer(timeline, store, {.jobs = 4});
        EXPECT_THROW(mixer.stream({{0}, {std::int64_t{1} << 40}}, order, failLater),
                     std::range_error);
    }
}

} // namespace
} // namespace segue::test
