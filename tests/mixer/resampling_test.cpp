#include "base/random.hpp"
#include "base/simd.hpp"
#include "mixer/mixer_fixture.hpp"

namespace segue::test {
namespace {

using Resampling = MixerFixture;

auto toneAt(double hertz) {
    return [=](int frame) { return 0.5 * std::sin(twoPi * hertz * frame / 48000); };
}

TEST_F(Resampling, KeepsATonesPhaseAndLevel) {
    for (const auto& [rate, tone] : {std::pair{44100, 1000},
                                     {44100, 18000},
                                     {96000, 20000},
                                     {22050, 5000},
                                     {8000, 3000},
                                     {44101, 18000}}) {
        timeline.voices.clear();
        play(sineOf(rate * 3 / 4, rate, tone));
        EXPECT_LT(leftError(render(0, 36000), 1000, 35000, toneAt(tone)), gainOf(-90))
            << rate << " " << tone;
    }
}

TEST_F(Resampling, ConvertsAClipWithin120DecibelsAndMirrorsNothing) {
    for (const auto& [rate, tone] :
         {std::pair{44100, 1000}, {44100, 20000}, {96000, 21800}, {32000, 14500}}) {
        timeline.voices.clear();
        play(sineOf(rate / 8, rate, tone));
        EXPECT_LT(leftError(render(0, 5000), 1000, 5000, toneAt(tone)), 0.5 * gainOf(-120))
            << rate << " " << tone;
    }
    timeline.voices.clear();
    play(sineOf(12000, 96000, 24100));
    EXPECT_LT(rmsDecibels(render(0, 5000), 1000, 5000), -130);
}

TEST_F(Resampling, JoinsTwoFilesIntoTheUncutSignal) {
    RandomStream random(1, 1);
    const Audio whole =
        audioOf(29400, 44100, 2, [&](int, int) { return random.between(-0.5, 0.5); });
    play(whole);
    const Samples uncut = render(-600, 33000);
    const auto cut = whole.samples.begin() + 2 * 14700;
    timeline.voices.clear();
    play({44100, 2, {whole.samples.begin(), cut}});
    play({44100, 2, {cut, whole.samples.end()}}, 16000);
    EXPECT_LT(largestDifference(render(-600, 33000), uncut), gainOf(-110));
}

TEST_F(Resampling, JoinsTwoClipsOfOneFileAtAnyFrameAndSpeed) {
    const MediaSource* noise = mediaOf(loopingNoise(40000, 44100));
    for (const double speed : {1.0, 1.5, 1.0594630943592953}) {
        timeline.voices.clear();
        play(noise, 0, 20000).pace = Pace({0}, speed);
        const Samples uncut = render(0, 21000);
        timeline.voices[0].span.end = {7777};
        play(noise, 7777, 20000).pace = Pace({0}, speed);
        EXPECT_LT(largestDifference(render(0, 21000), uncut), gainOf(-110)) << speed;
    }
}

TEST_F(Resampling, LoopsWithNoClickAndNoDriftAfterTenHours) {
    // 10 cycles in 1,000 frames, which are no whole number of frames at 48 kHz.
    play(mediaOf(sineOf(1000, 44100, 441)), 0, never.index).loop = VoiceLoop{{{0}, {1000}}, 0};
    const std::int64_t later = std::int64_t{48000} * 36000;
    EXPECT_LT(leftError(render(later, later + 20000), 0, 20000, toneAt(441)), gainOf(-110));
}

TEST_F(Resampling, MiddleOfALoopIsFlatTo20KilohertzAndTheSameOnAnyProcessor) {
    for (const auto& [rate, channels, tone] :
         {std::tuple{44100, 2, 1000}, {44100, 1, 19900}, {96000, 2, 19900}, {88200, 1, 5000}}) {
        timeline.voices.clear();
        const auto wave = [hertz = tone, per = rate](int frame, int channel) {
            return (channel == 0 ? 0.5 : 0.1) * std::sin(twoPi * hertz * frame / per);
        };
        Voice& voice = play(mediaOf(audioOf(rate / 100, rate, channels, wave)), 0, never.index);
        voice.loop = VoiceLoop{{{0}, {rate / 100}}, 0};
        voice.decibels.constant = channels == 1 ? 10 * std::log10(2) : 0;
        const Samples whole = render(0, 4000);
        // From before the hand-over from the full filter.
        EXPECT_LT(leftError(whole, 300, 4000, toneAt(tone)), 0.5 * gainOf(-85))
            << rate << " " << tone;

        avx2Allowed = false;
        const Samples window = render(1777, 3001);
        avx2Allowed = true;
        EXPECT_EQ(largestDifference(window, std::span(whole).subspan(2 * 1777, window.size())), 0);
    }
}

TEST_F(Resampling, ShiftsPitchByAnyRatio) {
    const MediaSource* tone = mediaOf(sineOf(40000, 48000, 3000));
    for (const double cents : {-1900, -100, 1, 700, 1200, 2350}) {
        const double speed = std::exp2(cents / 1200);
        timeline.voices.clear();
        play(tone, 0, 9000).pace = Pace({0}, speed);
        EXPECT_LT(leftError(render(0, 8000), 1000, 8000, toneAt(3000 * speed)), gainOf(-90))
            << cents;
    }
}

TEST_F(Resampling, RemovesWhatAHigherPitchPushesPastNyquist) {
    play(mediaOf(sineOf(20000, 48000, 20000)), 0, 9000).pace = Pace({0}, 1.3348398541700344);
    EXPECT_LT(rmsDecibels(render(0, 8000), 1000, 8000), -95);
}

TEST_F(Resampling, FollowsAMovingSpeed) {
    Voice& voice = play(mediaOf(sineOf(30000, 44100, 2000)), 0, 16000);
    for (int step = 8; step < 60; ++step) {
        voice.pace.setSpeed({step * 256}, 1 + 0.4 * std::sin(step / 5.0));
    }
    const auto expected = [&](int frame) {
        return 0.5 * std::sin(twoPi * 2000 * voice.pace.elapsedAt({frame}) / 48000);
    };
    EXPECT_LT(leftError(render(0, 15000), 1000, 15000, expected), gainOf(-90));
}

using LinearResampling = MixerFixture;

TEST_F(LinearResampling, JoinsTheFramesWithStraightLinesInAnyWindow) {
    timeline.isLinear = true;
    const Audio audio = loopingNoise(20'000, 44100);
    const double step = 0.7 * 44100 / 48000;
    play(mediaOf(audio), 100, 30'000).pace = Pace({100}, 0.7);
    const Samples whole = render(0, 30'100);
    EXPECT_LT(leftError(whole, 0, 30'100,
                        [&](int frame) {
                            const double position = (frame - 100) * step;
                            const auto first =
                                2 * static_cast<std::size_t>(std::max(position, 0.0));
                            return frame < 100 || frame >= 30'000
                                       ? 0
                                       : std::lerp(audio.samples[first], audio.samples[first + 2],
                                                   std::fmod(position, 1));
                        }),
              1e-6);
    EXPECT_EQ(render(12'345, 23'456),
              Samples(whole.begin() + 2 * 12'345, whole.begin() + 2 * 23'456));
}

TEST_F(LinearResampling, LeavesNoDipBetweenFilesThatMeet) {
    timeline.isLinear = true;
    const Audio level = audioOf(100, 8000, 2, [](int, int) { return 0.5; });
    play(level, 0);
    play(level, 600);
    EXPECT_EQ(render(0, 1200), Samples(2400, 0.5F));
}

} // namespace
} // namespace segue::test
