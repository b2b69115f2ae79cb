// Each fast path of the mixer, against a plain way to the same samples.

#include "base/random.hpp"
#include "base/simd.hpp"
#include "mixer/effects/reverb_network.hpp"
#include "mixer/mixer_fixture.hpp"

#include <bit>

namespace segue::test {
namespace {

class FastPaths : public MixerFixture {
protected:
    const MediaSource* noiseOf(int frames, int hertz, int channels = 2) {
        return mediaOf(
            audioOf(frames, hertz, channels, [&](int, int) { return random.between(-0.2, 0.2); }));
    }

    /// With a new Mixer for each short window, so that nothing is used twice.
    Samples renderInWindows(std::int64_t end, std::size_t longest) {
        Samples stereo;
        for (std::int64_t at = 0; at < end; at = std::ssize(stereo) / 2) {
            const auto length = 1 + static_cast<std::int64_t>(random.below(longest));
            std::ranges::copy(render(at, std::min(end, at + length)), std::back_inserter(stereo));
        }
        return stereo;
    }

    /// Six stems at 44.1 kHz that start together, each with something of its own.
    void playStems() {
        const auto stem = [&](int channels) -> Voice& {
            return play(noiseOf(12'000, 44100, channels), 100, 12'000);
        };
        stem(2).decibels.constant = -3;
        stem(2).fades = {{{{3000}, {5001}}, 1, 0.5}, {{{7000}, {7000}}, 1, 0.25}};
        stem(2).decibels = follow({.moves = {{{4100}, {1000}, 0, -6}, {{9000}, {}, -6, -200}}});
        stem(1).panLeftRight.constant = 40;
        stem(1).span.end = {6543};
        stem(2).sourceOffset = {77};
    }

    RandomStream random{7, 0};
};

TEST_F(FastPaths, StemsResampledTogetherEqualThoseResampledApart) {
    playStems();
    play(noiseOf(5000, 44100), 1234, 6000);
    for (const int period : {1000, 1357}) {
        play(noiseOf(period, 44100), 100, 11'000).loop = VoiceLoop{{{0}, {period}}, 0};
    }
    const Samples together = render(0, 13'000);
    const double difference =
        largestDifference(together, render(0, 13'000, {.keepsResampled = true}));
    EXPECT_LT(difference, gainOf(-115));
    // They round differently, which shows that each way was taken.
    EXPECT_GT(difference, 0);
    EXPECT_EQ(largestDifference(renderInWindows(13'000, 3000), together), 0);

    avx2Allowed = false;
    const Samples plain = render(4000, 5500);
    avx2Allowed = true;
    EXPECT_EQ(largestDifference(plain, std::span(together).subspan(8000, 3000)), 0);
}

TEST_F(FastPaths, StemsSoundTheSameBeforeAMeterIsKnownToTakeTheirParameter) {
    constexpr ShortId parameter = 5;
    playStems();
    timeline.voices[0].outputDecibels = follow({.initial = -2, .gameParameter = parameter});
    const Samples unmetered = render(0, 5000);
    play(steadyLevel(1000, 0.1), 8000).effects = {effect(EffectType::meter, {}, parameter)};
    EXPECT_EQ(largestDifference(render(0, 5000), unmetered), 0);
}

TEST_F(FastPaths, KeptNotesEqualFreshOnes) {
    const MediaSource* sample = noiseOf(12'000, 44100);
    std::int64_t at = 0;
    for (const auto& [cents, length] :
         {std::pair{100, 9000}, {100, 5000}, {100, 9001}, {-300, 9000}}) {
        play(sample, at, at + length).pace = Pace({at}, std::exp2(cents / 1200.0));
        at += 3333;
    }
    EXPECT_EQ(largestDifference(render(0, 20'000, {.keepsResampled = true}), render(0, 20'000)), 0);
}

TEST_F(FastPaths, PassesThatShareTheirWorkEqualThoseThatDoNot) {
    for (const auto& [hertz, isLinear] : {std::pair{48000, false}, {44100, true}, {44100, false}}) {
        timeline = {.isLinear = isLinear};
        const std::array stems{noiseOf(50'000, hertz), noiseOf(50'000, hertz, 1)};
        // A whole pass, one that is left early, and one that is joined midway.
        for (const auto& [origin, begin, end] :
             {std::tuple{0, 0, 52'000}, {50'001, 50'001, 90'000}, {80'000, 89'000, 132'000}}) {
            for (const MediaSource* stem : stems) {
                play(stem, begin, end).pace = Pace({origin});
            }
        }
        EXPECT_EQ(largestDifference(render(0, 133'000), renderInWindows(133'000, 16'000)), 0)
            << hertz << " " << isLinear;
    }
}

TEST_F(FastPaths, LinearInterpolationInLanesEqualsOneFrameAtATime) {
    timeline.isLinear = true;
    for (const auto& [channels, speed] : {std::pair{2, 1.0}, {2, 0.31}, {2, 7.7}, {1, 1.3}}) {
        timeline.voices.clear();
        Voice& voice = play(noiseOf(5000, 44100, channels), 0, 600);
        voice.pace = Pace({0}, speed);
        voice.fades = {{{{50}, {500}}, 0, 1, CurveShape::s}};
        const Samples inLanes = render(0, 600);
        avx2Allowed = false;
        const Samples plain = renderInWindows(600, 3);
        avx2Allowed = true;
        EXPECT_EQ(largestDifference(inLanes, plain), 0) << channels << " " << speed;
    }
}

/// The network's definition, a frame at a time and in doubles. Returns the left side's response to
/// a click on the left.
std::vector<double> plainNetworkResponse(const mixing::ReverbNetwork& network, double decaySeconds,
                                         double damping, std::size_t frames) {
    constexpr std::size_t lines = mixing::ReverbNetwork::lineCount;
    constexpr std::array<double, lines> shares{1, 1, 1, -1, 1, -1, -1, -1};
    std::array<std::deque<double>, lines> delays;
    std::array<double, lines> lows{};
    double kept = 0;
    for (std::size_t line = 0; line < lines; ++line) {
        delays[line].resize(network.lineLength(line).count);
        lows[line] =
            std::pow(1e-3, static_cast<double>(delays[line].size()) / 48000 / decaySeconds);
        kept += lows[line] * lows[line] / lines;
    }
    std::array<double, lines> held{};
    std::vector<double> response;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        for (std::size_t line = 0; line < lines; ++line) {
            const double treble = std::pow(lows[line], damping - 1);
            held[line] = std::lerp(delays[line].front() * lows[line], held[line],
                                   (1 - treble) / (1 + treble));
            delays[line].pop_front();
        }
        const double input = frame == 0 ? std::sqrt((1 - kept) / kept / 2) : 0;
        for (std::size_t line = 0; line < lines; ++line) {
            double sum = 0;
            for (std::size_t other = 0; other < lines; ++other) {
                sum += held[other] * (std::popcount(line & other) % 2 == 0 ? 1 : -1) / std::sqrt(8);
            }
            delays[line].push_back(sum + input * shares[line]);
            if (line == 1) {
                response.push_back(sum);
            }
        }
    }
    return response;
}

TEST_F(FastPaths, TheReverbInLanesEqualsItsDefinitionOnAnyProcessor) {
    constexpr int frames = 12'000;
    timeline.busses[addBus()].effects = {effect(EffectType::matrixReverb, {{"ReverbTime", 1.5},
                                                                           {"HFRatio", 4},
                                                                           {"PreDelay", 0},
                                                                           {"DryLevel", -200},
                                                                           {"WetLevel", 0}})};
    play(audioOf(1, 48000, 2, [](int, int side) { return side == 0 ? 1 : 0; })).bus = 0;
    const Samples inLanes = render(0, frames);
    const auto plain = plainNetworkResponse(mixing::ReverbNetwork({48000}), 1.5, 4, frames);
    EXPECT_GT(std::ranges::max(plain), 0.01);
    EXPECT_LT(leftError(inLanes, 0, frames, [&](int frame) { return plain[frame]; }), 1e-6);

    avx2Allowed = false;
    const Samples narrow = render(0, frames);
    avx2Allowed = true;
    EXPECT_EQ(largestDifference(narrow, inLanes), 0);
}

TEST_F(FastPaths, AReverbRestsOnlyOnceItHasDiedAwayAndWakesAsNew) {
    timeline.busses[addBus()].effects = {
        effect(EffectType::roomVerb, {{"DecayTime", 0.2}, {"PreDelay", 300}, {"ReverbLevel", 0}})};
    const MediaSource* burst = noiseOf(100, 48000);
    constexpr int apart = 256 * 300;
    play(burst, 0, 100).bus = 0;
    play(burst, apart, apart + 100).bus = 0;
    const Samples both = render(0, 2 * apart);
    const auto first = std::span(both).first(2 * apart);
    EXPECT_EQ(largestDifference(first, std::span(both).last(2 * apart)), 0);

    const auto lastHeard =
        std::find_if(first.rbegin(), first.rend(), [](float x) { return x != 0; });
    EXPECT_GT(lastHeard - first.rbegin(), 2000);
    EXPECT_LT(std::abs(*lastHeard), gainOf(-200));
}

TEST_F(FastPaths, AClipThatLosesItsEchoesIsHeardToItsLastFrame) {
    Voice& voice = play(noiseOf(5000, 48000), 0, 5000);
    voice.effects = {effect(EffectType::delay, {{"DelayTime", 0.05}}),
                     effect(EffectType::peakLimiter, {{"LookAhead", 0.02}})};
    Samples ringing = render(0, 9000);
    ASSERT_GT(rmsDecibels(ringing, 6000, 7000), -60);
    std::fill(ringing.begin() + 2 * 5000, ringing.end(), 0.0F);
    voice.fades = {{{{5000}, {5000}}, 1, 0}};
    EXPECT_EQ(largestDifference(render(0, 9000), ringing), 0);
}

} // namespace
} // namespace segue::test
