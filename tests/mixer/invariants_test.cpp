#include "base/random.hpp"
#include "base/simd.hpp"
#include "mixer/mixer_fixture.hpp"

namespace segue::test {
namespace {

constexpr std::int64_t mixLength = 72000;
constexpr ShortId meteredParameter = 5;

/// A timeline drawn at random. Two seeds in three have filters, effects and sends, and one of
/// those two has a Meter. From 1000 on, voices start together as stems do, there are reverbs, and
/// one seed in four resamples linearly.
class Invariants : public MixerFixture, public testing::WithParamInterface<int> {
protected:
    Invariants() {
        const std::array media{
            mediaOf(loopingNoise(9000, 48000, 2)), mediaOf(loopingNoise(8000, 44100, 2)),
            mediaOf(loopingNoise(3000, 32000, 1)), mediaOf(loopingNoise(2000, 96000, 6))};
        for (int bus = 0; bus < 4; ++bus) {
            BusStrip strip;
            drawStrip(strip);
            timeline.busses.push_back(strip);
        }
        if (GetParam() % 3 == 2) {
            timeline.busses[1].effects.push_back(
                effect(EffectType::meter, {{"ReleaseTime", 0.01}}, meteredParameter));
        }
        for (std::int64_t begin = 0; begin < mixLength; begin += below(9000)) {
            drawVoice(play(media.at(random.below(media.size())), begin, begin + 1 + below(20000)));
            while (hasStems() && !oneIn(3)) {
                drawVoice(play(media[1], begin, begin + 1 + below(20000)));
            }
        }
        timeline.isLinear = hasStems() && GetParam() % 4 == 3;
    }

    static bool hasStems() { return GetParam() >= 1000; }
    static bool holdsState() { return GetParam() % 3 != 0; }
    bool oneIn(std::size_t times) { return random.below(times) == 0; }
    std::int64_t below(std::size_t bound) { return static_cast<std::int64_t>(random.below(bound)); }

    Control drawControl(double rest, double low, double high) {
        Signal signal{.initial = rest};
        double value = rest;
        for (std::int64_t at = below(mixLength); at < mixLength; at += below(mixLength / 2)) {
            const double next = oneIn(3) ? rest : random.between(low, high);
            signal.moves.push_back(
                {{at}, {oneIn(2) ? 0 : below(5000)}, value, next, CurveShape::s});
            value = next;
        }
        return oneIn(3) ? Control{.constant = value} : follow(signal);
    }

    EffectUse drawEffect() {
        using enum EffectType;
        constexpr std::array types{gain,     peakLimiter,  peakLimiter, compressor,
                                   expander, parametricEq, delay,       stereoDelay};
        EffectUse use =
            effect(hasStems() && oneIn(4) ? roomVerb : types.at(random.below(types.size())),
                   {{"DecayTime", 0.1},
                    {"AttackTime", 0.01},
                    {"ReleaseTime", 0.02},
                    {"DelayTime", 0.01},
                    {"LookAhead", random.between(0.001, 0.01)},
                    {"OnOffBand1", 1},
                    {"EnableFeedback", 1},
                    {"LeftDelayTime", 0.01},
                    {"RightDelayTime", 0.02}});
        for (const char* level : {"Threshold", "FullBandGain", "GainBand1", "WetLevel"}) {
            use.parameters[level] = drawControl(-20, -30, -10);
        }
        use.bypass = oneIn(3) ? drawControl(0, 1, 1) : Control{};
        return use;
    }

    void drawStrip(Strip& strip) {
        const std::size_t busses = timeline.busses.size();
        strip.bus = busses == 0 ? noIndex : random.below(busses);
        strip.decibels = drawControl(0, -12, 3);
        strip.panLeftRight = oneIn(3) ? drawControl(0, -100, 100) : Control{};
        if (!holdsState()) {
            return;
        }
        strip.lowpass = oneIn(3) ? drawControl(0, 0, 80) : Control{};
        strip.outputHighpass = oneIn(4) ? drawControl(0, 0, 60) : Control{};
        while (strip.effects.size() < 2 && oneIn(3)) {
            strip.effects.push_back(drawEffect());
        }
        if (busses > 0 && oneIn(3)) {
            strip.sends = {{random.below(busses), drawControl(-6, -12, 0)}};
        }
        if (oneIn(3)) {
            strip.outputDecibels =
                follow({.initial = -48, .gameParameter = meteredParameter}, &ducking);
        }
    }

    void drawVoice(Voice& voice) {
        drawStrip(voice);
        voice.sourceOffset = {oneIn(2) ? 0 : below(1000)};
        if (!oneIn(3)) {
            voice.loop = VoiceLoop{{{below(500)}, {1000 + below(1000)}}, below(5)};
        }
        const std::array speeds{1.0, 1.0, 1.0, 0.5, random.between(0.5, 2), 0.0};
        voice.pace = Pace(voice.span.begin, speeds.at(random.below(5)));
        for (FramePos at = voice.span.begin; oneIn(2);) {
            at += Frames{below(4000)};
            voice.pace.setSpeed(at, speeds.at(random.below(speeds.size())));
        }
        for (FramePos at = voice.span.begin; oneIn(2); at += Frames{below(3000)}) {
            voice.fades.push_back({{at, at + Frames{below(6000)}},
                                   1,
                                   random.unit(),
                                   static_cast<CurveShape>(random.below(10))});
        }
    }

    /// What a sequencer would have decided by `now`.
    void reveal(Timeline& known, FramePos now) const {
        known = {.signals = timeline.signals, .isLinear = timeline.isLinear};
        for (Signal& signal : known.signals) {
            std::erase_if(signal.moves, [&](const Move& move) { return move.at >= now; });
        }
        std::size_t busses = 0;
        for (const Voice& whole : timeline.voices) {
            if (whole.span.begin < now) {
                known.voices.push_back(revealed(whole, now));
                busses = std::max(
                    {busses, whole.bus + 1, whole.sends.empty() ? 0 : whole.sends[0].bus + 1});
            }
        }
        known.busses = timeline.busses;
        known.busses.resize(busses);
    }

    Voice revealed(const Voice& whole, FramePos now) const {
        Voice voice = whole;
        voice.span.end = whole.span.end < now ? whole.span.end : never;
        std::erase_if(voice.fades, [&](const Fade& fade) { return fade.range.begin >= now; });
        voice.pace = Pace(whole.span.begin, whole.pace.steps()[0].speed);
        for (const Pace::Step& step : whole.pace.steps().subspan(1)) {
            if (step.at < now) {
                voice.pace.setSpeed(step.at, step.speed);
            }
        }
        if (voice.loop) {
            // As if a Break came just before the wrap.
            const auto [region, passes] = *voice.loop;
            const Frames toWrap =
                region.begin + region.length() * passes - FramePos{} - voice.sourceOffset;
            const double elapsed = static_cast<double>(toWrap.count) * 48000 / sourceHertz(voice);
            voice.loop->passes = whole.pace.frameOf(elapsed) < now + Frames{2} ? passes : 0;
        }
        return voice;
    }

    int sourceHertz(const Voice& voice) const { return rates.info(*voice.media).rate.hertz; }

    RandomStream random{static_cast<std::uint64_t>(GetParam()), 0};
    Curve ducking{{{-48, 0}, {0, -20}}};
    mutable MediaStore rates;
};

TEST_P(Invariants, BitsDependOnNeitherThreadsNorWindowsNorTheProcessor) {
    const Samples whole = render(0, mixLength);
    ASSERT_GT(rmsDecibels(whole, 0, mixLength), -70);

    Samples streamed;
    Mixer(timeline, store, {.jobs = 3})
        .stream({{0}, {mixLength}}, Mixer::Order::inOrder,
                [&](FramePos at, std::span<const float> block) {
                    EXPECT_EQ(2 * at.index, std::ssize(streamed));
                    streamed.insert(streamed.end(), block.begin(), block.end());
                });
    EXPECT_EQ(largestDifference(streamed, whole), 0);

    MediaStore fresh;
    Mixer mixer(timeline, fresh);
    Samples pieces(whole.size());
    avx2Allowed = false;
    for (std::int64_t at = 0, length = 0; at < mixLength; at += length) {
        length = std::min(mixLength - at, below(oneIn(2) ? 200 : 5000));
        mixer.render({at}, std::span(pieces).subspan(2 * at, 2 * length));
    }
    avx2Allowed = true;
    EXPECT_EQ(largestDifference(pieces, whole), 0);
}

TEST_P(Invariants, AnyWindowIsASliceOfTheWhole) {
    const Samples whole = render(0, mixLength);
    Mixer mixer(timeline, store);
    for (int window = 0; window < 5; ++window) {
        const std::int64_t at = below(mixLength - 3000);
        Samples slice(2 * random.below(3000));
        mixer.render({at}, slice);
        EXPECT_LE(largestDifference(slice, std::span(whole).subspan(2 * at, slice.size())),
                  holdsState() ? gainOf(-80) : 0)
            << at;
    }
}

TEST_P(Invariants, LivePlayEqualsTheOfflineRender) {
    // The longest path has a voice and four busses, each with two limiters.
    Score score;
    score.effects[1].type = EffectType::peakLimiter;
    score.busses[1].effects.assign(holdsState() ? 10 : 0, 1);
    const Frames lookAhead = Mixer::lookAhead(score, timeline.rate);

    Timeline known;
    MediaStore fresh;
    Mixer mixer(known, fresh);
    Samples live(2 * mixLength);
    for (std::int64_t at = 0, length = 0; at < mixLength; at += length) {
        length = std::min(mixLength - at, below(1000));
        reveal(known, FramePos{at + length} + lookAhead);
        mixer.render({at}, std::span(live).subspan(2 * at, 2 * length));
    }
    EXPECT_EQ(largestDifference(live, render(0, mixLength)), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Invariants, testing::Range(0, 12));
INSTANTIATE_TEST_SUITE_P(Stems, Invariants, testing::Range(1000, 1004));
// A ring that a later move lengthens, and a Break in the first pass of a resampled loop.
INSTANTIATE_TEST_SUITE_P(Regressions, Invariants, testing::Values(101, 249));

} // namespace
} // namespace segue::test
