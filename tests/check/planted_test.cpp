#include "studio.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

// Each test checks a clean project, plants one fault in it, and checks again.
namespace segue::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Planted : public testing::Test {
protected:
    void expectClean() {
        const CheckReport report = studio.check();
        EXPECT_GT(report.coverage.judged, 0U);
        EXPECT_THAT(alarmsOf(report), IsEmpty());
    }

    /// That there is a finding of this kind, with a cure that was seen to work.
    Finding expectCured(std::string_view kind, const std::string& cure) {
        const Finding finding = findingOf(studio.check(), kind);
        EXPECT_NE(finding.severity, Severity::note);
        EXPECT_THAT(finding.cure, HasSubstr(cure))
            << finding.message << ": " << finding.measurement;
        EXPECT_TRUE(finding.isCureVerified());
        return finding;
    }

    /// Bars that each swell and die away, so that leaving on a bar line is clean.
    static Audio bars(int count, double rootHertz = 220) {
        Audio audio = silent(0);
        for (int bar = 0; bar < count; ++bar) {
            audio = joined(std::move(audio), faded(chord(1, 0.3, rootHertz), 0.01));
        }
        return audio;
    }

    Studio studio;
};

TEST_F(Planted, ClickAtALoopWrap) {
    studio.segment("Theme", chord(4), 4);
    studio.playlist("Story", {"Theme"});
    expectClean();

    studio.record("Theme", chord(4, 0.3, 220.125));
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error click"));
    const Finding finding = expectCured("click", "ms");
    EXPECT_EQ(finding.file, "Music.wwu");
    EXPECT_THAT(finding.rule, HasSubstr("Story"));
    EXPECT_THAT(finding.measurement, HasSubstr("dB above"));
    EXPECT_EQ(finding.example.value().owner, hashName("Story"));
}

TEST_F(Planted, ClickAtOneExitBarOfSixteen) {
    studio.segment("Walk", bars(16), 16);
    studio.segment("Fight", bars(2, 260), 2);
    studio.playlist("Explore", {"Walk"});
    studio.playlist("Combat", {"Fight"});
    studio.musicSwitch("Music", {"Explore", "Combat"}).exitAt = SyncPoint::bar;
    expectClean();

    // One chord is tied over the line between bars 11 and 12.
    studio.record("Walk", joined(joined(bars(10), faded(chord(2), 0.01)), bars(4)));
    const CheckReport report = studio.check();
    ASSERT_THAT(alarmsOf(report), ElementsAre("error click"));
    const Finding& finding = report.findings.front();
    EXPECT_THAT(finding.message, HasSubstr("1 of 16 exit bars"));
    ASSERT_EQ(finding.seams.size(), 1U);
    EXPECT_EQ(report.seams[finding.seams[0]].seam.place, "bar 12");
    expectCured("click", "10 ms fade-out");
}

TEST_F(Planted, ADrumThatStartsALoopIsNoClickButACutUnderItIs) {
    studio.segment("Beat", mixed(chord(4), drum(), 0), 4);
    studio.playlist("Groove", {"Beat"});
    expectClean();

    studio.record("Beat", mixed(chord(4, 0.6, 110.125), struck(1, 0.3, 80), 0));
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error click"));
}

TEST_F(Planted, AKickWhoseBeaterClicksIsNoClickOfTheSeam) {
    const Audio kick = mixed(struck(2, 0.4, 60), struck(0.01, 0.002, 3000), 0);
    studio.segment("Beat", kick, 2);
    studio.playlist("Groove", {"Beat"});
    studio.loopingSound("Pulse", kick);
    EXPECT_THAT(alarmsOf(studio.check()), testing::Not(Contains(HasSubstr("click"))));
}

TEST_F(Planted, AnAttackThatTheOutgoingSideHadComingIsNoClick) {
    // The file has its first bar again after the exit cue, hard attack and all.
    const Audio pass = mixed(chord(4), struck(1, 0.3, 80), 0);
    Audio hard = pass;
    for (std::size_t frame = 0; frame < frameAt(0.5); ++frame) {
        hard.samples[frame] += 0.3F * std::exp(-0.002F * static_cast<float>(frame));
    }
    studio.segment("Beat", joined(hard, hard), 4);
    studio.clips("Beat").front().end = fromSeconds(4);
    studio.playlist("Groove", {"Beat"});
    expectClean();

    studio.record("Beat", hard);
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error click"));
}

TEST_F(Planted, ClickAtAClipsEdge) {
    studio.segment("Theme", chord(4), 4);
    studio.playlist("Story", {"Theme"});
    Clip layer = studio.clips("Theme").front();
    layer.begin = fromSeconds(1);
    layer.end = fromSeconds(2);
    layer.fadeIn = layer.fadeOut = {Milliseconds{20}};
    studio.clips("Theme").push_back(layer);
    expectClean();

    studio.clips("Theme").back().fadeOut = {};
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error click"));
    expectCured("click", "a fade-out on each clip that ends there, of 3 ms");
}

TEST_F(Planted, GapBeforeALateExitCue) {
    studio.segment("A", chord(3), 3);
    studio.segment("B", chord(3), 3);
    studio.playlist("Story", {"A", "B"});
    expectClean();

    studio.body<Segment>("A").exit = fromSeconds(3.25);
    EXPECT_THAT(alarmsOf(studio.check()), Contains("error gap"));
    const Finding finding = expectCured("gap", "move the exit cue of A 250.0");
    EXPECT_THAT(finding.measurement, HasSubstr("250 ms"));
}

TEST_F(Planted, SilenceAtTheWrapOfASound) {
    const Audio rain = loopingNoise(std::int64_t{4} * soundHertz, soundHertz, 1);
    studio.loopingSound("Rain", rain);
    expectClean();

    studio.record("Rain", joined(joined(silent(0.04), rain), silent(0.02)));
    EXPECT_THAT(alarmsOf(studio.check()), Contains("error gap"));
    expectCured("gap", "loop from frame 8");
}

TEST_F(Planted, SilenceAtTheWrapOfASoundThatABlendTrackCrossfades) {
    studio.loopingSound("Rain", joined(chord(2), silent(0.05)));
    studio.loopingSound("Weather", chord(1));
    const Curve half{{{0, 0.5}, {100, 0.5}}};
    studio.node("Weather").body =
        Blend{{{.crossfadeInput = {.id = 1}, .gainByChild = {{hashName("Rain"), half}}}}};
    studio.node("Rain").parent = hashName("Weather");
    EXPECT_THAT(alarmsOf(studio.check()), Contains("error gap"));
}

TEST_F(Planted, LoopThatIsAFewFramesTooLong) {
    studio.loopingSound("Hum", chord(2, 0.3, 440));
    expectClean();

    studio.record("Hum", chord(2 + 7.0 / soundHertz, 0.3, 440));
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error click"));
    expectCured("click", "loop from frame 0 up to frame 44100 ");
}

TEST_F(Planted, LoopThatRemoveDcOffsetBreaks) {
    studio.loopingSound("Hum", chord(2, 0.3, 55));
    expectClean();

    studio.node("Hum").removesDcOffset.value = true;
    expectCured("click", "Remove DC Offset off");
}

TEST_F(Planted, LevelJump) {
    studio.segment("A", bars(4), 4);
    studio.segment("B", bars(4, 260), 4);
    studio.playlist("Story", {"A", "B"});
    expectClean();

    studio.node("B").settings[Property::volume].slider.value = -10;
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("warning level"));
    expectCured("level", "raise the volume of B by 10 dB");
}

TEST_F(Planted, TailThatIsNotPlayed) {
    // A bell rings on past the exit cue, over a chord that ends on it.
    studio.segment("Theme", mixed(joined(bars(4), silent(2)), struck(2.25, 2), 3.75), 4);
    TransitionRule& rule = studio.playlist("Story", {"Theme"});
    expectClean();

    rule.playPostExit = false;
    EXPECT_THAT(alarmsOf(studio.check()), Contains(HasSubstr("tail")));
    expectCured("tail", "turn on Play post-exit");
}

TEST_F(Planted, MusicThatIsLeftOnPurposeHasNoTail) {
    studio.segment("Walk", bars(4), 4);
    studio.segment("Fight", bars(4, 1500), 4);
    studio.playlist("Explore", {"Walk"});
    studio.playlist("Combat", {"Fight"});
    studio.musicSwitch("Music", {"Explore", "Combat"}).exitAt = SyncPoint::bar;
    expectClean();
}

TEST_F(Planted, OverlapThatClips) {
    const Audio loud = faded(chord(5, 0.9), 0.02);
    studio.segment("Theme", loud, 4);
    studio.playlist("Story", {"Theme"});
    studio.node("Story").settings[Property::volume].slider.value = -3;
    expectClean();

    // A mono file plays 3 dB down on each side.
    studio.node("Story").settings[Property::volume].slider.value = 3;
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("error clip"));
    const Finding finding = expectCured("clip", "lower the volume of Story by 5.5 dB");
    EXPECT_THAT(finding.measurement, HasSubstr("+5.1 dBFS"));
}

TEST_F(Planted, StingerThatClips) {
    studio.segment("Theme", chord(4, 0.99), 4);
    studio.segment("Hit", faded(chord(1, 0.2), 0.02), 1);
    studio.playlist("Story", {"Theme"});
    studio.addTrigger("Found");
    studio.body<Playlist>("Story").stingers.push_back(
        {hashName("Found"), hashName("Hit"), SyncPoint::bar});
    expectClean();

    studio.record("Hit", faded(chord(1, 0.9), 0.02));
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre(HasSubstr("clip")));
    expectCured("clip", "lower the volume of Hit");
}

TEST_F(Planted, AGainOnTheBusMakesItClipAndALimiterCuresThat) {
    studio.segment("Theme", chord(4), 4);
    studio.playlist("Story", {"Theme"});
    studio.addBusEffect(EffectType::gain, {{"FullBandGain", 6}});
    expectClean();

    studio.addBusEffect(EffectType::gain, {{"FullBandGain", 12}});
    EXPECT_THAT(findingOf(studio.check(), "clip").measurement, HasSubstr("+4.5 dBFS"));

    studio.addBusEffect(EffectType::peakLimiter, {{"Threshold", -3}, {"Ratio", 50}});
    expectClean();
}

TEST_F(Planted, ADelayOnTheBusFillsAGapThatALimiterDoesNot) {
    studio.segment("Theme", faded(chord(3.95), 0.005), 4);
    studio.playlist("Story", {"Theme"});
    studio.addBusEffect(EffectType::peakLimiter, {});
    EXPECT_THAT(alarmsOf(studio.check()), Contains(HasSubstr("gap")));

    studio.addBusEffect(EffectType::delay, {{"DelayTime", 0.5}, {"WetDryMix", 50}});
    EXPECT_THAT(alarmsOf(studio.check()), testing::Not(Contains(HasSubstr("gap"))));
}

TEST_F(Planted, ALoopIsHeardAtTheGainOfItsBlendTrack) {
    studio.loopingSound("Gust", chord(2, 0.3, 220.125));
    studio.blend("Weather", "Gust", 1);
    EXPECT_THAT(alarmsOf(studio.check()), Contains("error click"));
    studio.blend("Weather", "Gust", 1e-4);
    expectClean();
}

TEST_F(Planted, LoopOffTheBeatGrid) {
    studio.segment("Theme", faded(chord(4.02), 0.02), 4);
    studio.playlist("Story", {"Theme"});
    expectClean();

    studio.body<Segment>("Theme").exit = fromSeconds(3.98);
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("warning grid"));
    const Finding finding = expectCured("grid", "20.00 ms later, to 4.00000 s");
    EXPECT_EQ(finding.measurement, "15.920 beats at 240 BPM: 20.0 ms too short");
}

TEST_F(Planted, OneCauseIsOneFindingWhateverFollows) {
    studio.segment("Drone", chord(2), 2);
    studio.segment("B", bars(2), 2);
    studio.segment("C", bars(2), 2);
    for (const std::string name : {"Drone", "B", "C"}) {
        studio.playlist(name + " list", {name});
    }
    studio.musicSwitch("Music", {"Drone list", "B list", "C list"}).exitAt = SyncPoint::bar;
    const CheckReport report = studio.check();
    const auto leavesDrone = std::ranges::find_if(report.findings, [](const Finding& finding) {
        return finding.kind == DiagnosticKind::click;
    });
    ASSERT_NE(leavesDrone, report.findings.end());
    std::set<ShortId> destinations;
    for (const std::size_t index : leavesDrone->seams) {
        destinations.insert(report.seams[index].seam.to);
    }
    EXPECT_THAT(destinations, testing::IsSupersetOf({hashName("B"), hashName("C")}));
}

TEST_F(Planted, MissingMediaIsOneFindingAndItsSeamsAreNotJudged) {
    studio.segment("A", chord(2), 2);
    studio.segment("B", chord(2), 2);
    studio.segment("Lost", 2, 2);
    studio.playlist("Story", {"A", "B", "Lost"});
    const CheckReport report = studio.check();
    ASSERT_THAT(alarmsOf(report), ElementsAre("error missing-media"));
    EXPECT_EQ(report.coverage.judged, 1U);
    EXPECT_EQ(report.coverage.notJudged, 2U);
    for (const JudgedSeam& judged : report.seams) {
        const bool touchesIt =
            judged.seam.from == hashName("Lost") || judged.seam.to == hashName("Lost");
        EXPECT_EQ(judged.verdict(), touchesIt ? Verdict::notJudged : Verdict::clean);
        EXPECT_THAT(judged.missingMedia, Each("Lost.wav"));
    }
}

TEST(PlantedUnderReverb, AShortGapIsCoveredByALoudReverbButNotByAFaintOne) {
    const auto alarmsAt = [](double level) {
        Studio studio;
        studio.segment(
            "A", faded(loopingNoise(std::int64_t{397} * soundHertz / 100, soundHertz, 1), 0.003),
            4);
        studio.playlist("Loop", {"A"});
        studio.addBusEffect(EffectType::roomVerb,
                            {{"ReverbLevel", level}, {"EnableEarlyReflections", 0}});
        return alarmsOf(studio.check());
    };
    EXPECT_THAT(alarmsAt(-70), testing::Contains(testing::EndsWith("gap")));
    EXPECT_THAT(alarmsAt(0), testing::IsEmpty());
}

} // namespace
} // namespace segue::test
