#include "rehearsal.hpp"

// How Wwise's engine rounds and fades, at its own rate.

namespace segue::test {
namespace {

constexpr std::int64_t buffer = 1024;

class EngineRules : public Rehearsal {
protected:
    EngineRules() {
        score.engineBuffer = olderEngineBuffer;
        options = {.rate = {48'000}, .resampling = Resampling::engine};
    }

    void crossfadeAfter(double firstLength, double time) {
        sound("A", "Box", firstLength);
        sound("B", "Box", 9000);
        infoOf("A") = {
            .rate = {48'000}, .channels = 1, .length = toFrames({firstLength}, {48'000})};
        RandomSequence& box = container("Box", "", {"A", "B"});
        box.random = false;
        box.continuous = true;
        box.transition = RandomSequence::Transition::crossfadeAmplitude;
        box.transitionTime = {{time}};
        play("Box");
        run(200'000);
    }

    /// From A to B at the next bar, which is frame 96,000.
    void changeAtTheBar(MusicFade fadeOut) {
        segment("A", "Music", 8000);
        segment("B", "Music", 8000);
        musicSwitch("Music", "", "Mood", {"A", "B"})
            .rules.push_back({.sources = {hashName("A")},
                              .exitAt = SyncPoint::bar,
                              .fadeOut = std::move(fadeOut)});
        set(0, "Mood", "A");
        play("Music");
        set(1000, "Mood", "B");
        run(200'000);
    }

    FrameRange fadeOf(std::size_t voice) const {
        return timeline.voices.at(voice).fades.at(0).range;
    }
};

TEST_F(EngineRules, AFadeLastsWholeBuffers) {
    sound("A", "", 9000);
    for (const auto& [engineBuffer, time, frames] :
         {std::tuple(olderEngineBuffer, 200.0, 10 * buffer),
          {olderEngineBuffer, 1000, 48 * buffer},
          {olderEngineBuffer, 3000, 143 * buffer},
          {olderEngineBuffer, 21, buffer},
          {newerEngineBuffer, 1000, 94 * 512},
          {Milliseconds{}, 1000, 48'000}}) {
        score.engineBuffer = engineBuffer;
        inputs = {{{}, act(Action::Type::play, "A", time)}};
        run(1);
        EXPECT_EQ(fadeOf(0).length().count, frames) << time;
    }
}

TEST_F(EngineRules, AStopPlaysItsCurveBackwards) {
    sound("A", "", 9000);
    for (int number = 0; number < 9; ++number) {
        Action stop = act(Action::Type::stop, "A", 1000);
        stop.fadeShape = static_cast<CurveShape>(number);
        inputs = {{{}, playAction(hashName("A"))}, {{buffer}, stop}};
        run(100'000);
        EXPECT_NEAR(fadeGain(0, 13 * buffer), curveProgress(stop.fadeShape, 0.75), 1e-12) << number;
    }
}

TEST_F(EngineRules, ADelayedStopRunsAtTheStartOfItsBufferAndAPlayOnItsFrame) {
    sound("A", "", 9000);
    Action start = playAction(hashName("A"));
    start.delay = {{100}};
    Action stop = act(Action::Type::stop, "A");
    stop.delay = {{500}};
    event("Go", {start, stop});
    at(0, postEventAction(hashName("Go")));
    run(100'000);
    EXPECT_THAT(voices(), ElementsAre("A 4800-23552"));
}

TEST_F(EngineRules, ACrossfadeStartsOneToTwoBuffersEarlyAndEndsTheOldSound) {
    crossfadeAfter(2060, 1000);
    EXPECT_EQ(fadeOf(1), (FrameRange{{48 * buffer}, {96 * buffer}}));
    EXPECT_EQ(timeline.voices[0].span.end.index, 96 * buffer);
}

TEST_F(EngineRules, ACrossfadeTakesHalfOfAShortSoundAtMost) {
    crossfadeAfter(147, 200);
    EXPECT_EQ(fadeOf(0), (FrameRange{{3 * buffer}, {6 * buffer}}));
}

TEST_F(EngineRules, ARulesFadeOutStartsWithItsBuffer) {
    changeAtTheBar({{200}, {200}});
    EXPECT_EQ(fadeOf(0), (FrameRange{{93 * buffer}, {103 * buffer}}));
}

TEST_F(EngineRules, OffTheGridAShortFadeOutEndsOnItsSyncPoint) {
    options.keepsEngineGrid = false;
    changeAtTheBar({{21}});
    EXPECT_EQ(fadeOf(0), (FrameRange{{96'000 - buffer}, {96'000}}));
}

TEST_F(EngineRules, TheStepThroughAFileHasSixteenBitsOfFraction) {
    sound("A", "", 0);
    infoOf("A") = {.rate = {44'100}, .channels = 1, .length = {441'000}};
    play("A");
    run(1);
    EXPECT_DOUBLE_EQ(position(0, 65'536) * 44'100 / 48'000, 60'211);
    options.resampling = Resampling::best;
    run(1);
    EXPECT_EQ(position(0, 65'536), 65'536);
}

TEST_F(EngineRules, ASwitchContainerFadesInOnlyAfterAChange) {
    const GroupRef weather = group("Weather", {"Rain"}, GroupRef::Kind::stateGroup);
    add("All", "", Blend{});
    add("Sky", "All",
        SoundSwitch{weather,
                    hashName("Rain"),
                    true,
                    {{hashName("Rain"), {hashName("A")}}},
                    {{hashName("A"), {.fadeIn = {1000}}}}});
    sound("A", "Sky", 9000);
    play("All");
    set(0, "Weather", "Rain", GroupRef::Kind::stateGroup);
    run(1);
    EXPECT_EQ(fadeGain(0, 24 * buffer), 0.5);
    std::ranges::reverse(inputs);
    run(1);
    EXPECT_EQ(fadeGain(0, 0), 1);
}

} // namespace
} // namespace segue::test
