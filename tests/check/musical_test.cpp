#include "audio_files/tune.hpp"
#include "base/random.hpp"
#include "studio.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

// Slips that a music designer makes, planted in music with a beat and a key.
namespace segue::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Musical : public testing::Test {
protected:
    /// With its tail as post-exit.
    void piece(const std::string& name, const Tune& tune) {
        studio.segment(name, tune.bounce(), tune.seconds());
        studio.node(name).clock.value.tempo = studio.node(name).ownClock.tempo = tune.bpm;
    }

    /// Drums and notes on a track each.
    void layeredPiece() {
        piece("Theme", {.hasDrums = false});
        studio.stem("Theme", "Drums", Tune{.hasNotes = false}.bounce());
        studio.playlist("Story", {"Theme"});
    }

    /// Two pieces, with a crossfade of two seconds at each bar line.
    void crossfade(const Audio& second, CurveShape shape = CurveShape::sine) {
        piece("A", {.bars = 4});
        piece("B", {.bars = 4});
        studio.record("B", second);
        studio.playlist("Calm", {"A"});
        studio.playlist("Fight", {"B"});
        TransitionRule& rule = studio.musicSwitch("Music", {"Calm", "Fight"});
        rule.exitAt = SyncPoint::bar;
        rule.syncTo = TransitionRule::SyncTo::sameTime;
        rule.fadeOut = {{2000}, {2000}, playedBackwards(shape)};
        rule.fadeIn = {{2000}, {}, shape};
    }

    Finding onlyFinding() {
        const CheckReport report = studio.check();
        EXPECT_THAT(alarmsOf(report), testing::SizeIs(1));
        return report.findings.empty() ? Finding{} : report.findings.front();
    }

    static double movedBy(const Finding& finding) {
        const Edit& edit = finding.edits.at(0);
        return (std::get<Milliseconds>(edit.after) - std::get<Milliseconds>(edit.before)).count;
    }

    Studio studio;
};

TEST_F(Musical, LayersThatKeepTogetherAreClean) {
    layeredPiece();
    EXPECT_THAT(alarmsOf(studio.check()), IsEmpty());
}

TEST_F(Musical, ALateStemIsNamedAndMovedBack) {
    layeredPiece();
    studio.clips("Drums").front().playAt = {35};
    const Finding finding = onlyFinding();
    EXPECT_EQ(nameOf(finding.kind), "late-stem");
    EXPECT_THAT(finding.object, HasSubstr("Drums"));
    EXPECT_NEAR(movedBy(finding), -35, 3);
    EXPECT_TRUE(finding.isCureVerified()) << finding.doubt;
}

TEST_F(Musical, AStemThatIsBarsShort) {
    layeredPiece();
    studio.stem("Theme", "Bass",
                Tune{.bars = 6, .seed = 2, .rootHertz = 110, .hasDrums = false}.loop());
    studio.stem("Theme", "Lead", Tune{.seed = 3, .rootHertz = 440, .hasDrums = false}.bounce());
    EXPECT_THAT(findingOf(studio.check(), "short-stem").object, HasSubstr("Bass"));
}

TEST_F(Musical, AClipOnTheExitCueGoesBackToTheEntryCue) {
    layeredPiece();
    studio.clips("Drums").front().playAt = {16'000};
    const Finding finding = findingOf(studio.check(), "misplaced-clip");
    EXPECT_THAT(finding.object, HasSubstr("Drums"));
    EXPECT_NEAR(movedBy(finding), -16'000, 0.1);
}

TEST_F(Musical, AnExitCueOffItsBarLineGoesBackOnIt) {
    layeredPiece();
    for (const double slip : {80.0, -60.0, -500.0}) {
        SCOPED_TRACE(slip);
        studio.body<Segment>("Theme").exit = {16'000 + slip};
        const Finding finding = onlyFinding();
        EXPECT_EQ(finding.property, "Exit Cue");
        EXPECT_NEAR(movedBy(finding), -slip, 0.1);
        EXPECT_TRUE(finding.isCureVerified()) << finding.doubt;
    }
}

TEST_F(Musical, AudioAtAnotherTempoThanItsSegment) {
    piece("Theme", {.bpm = 138});
    studio.node("Theme").clock.value.tempo = 120;
    piece("Other", {.seed = 2});
    studio.playlist("Calm", {"Theme"});
    studio.playlist("Fight", {"Other"});
    studio.musicSwitch("Music", {"Calm", "Fight"}).exitAt = SyncPoint::bar;
    EXPECT_THAT(findingOf(studio.check(), "tempo").message, HasSubstr("138"));
}

TEST_F(Musical, ACrossfadeBetweenLikePiecesIsClean) {
    crossfade(Tune{.bars = 4, .seed = 2, .rootHertz = 221.5}.bounce());
    EXPECT_THAT(alarmsOf(studio.check()), IsEmpty());
}

TEST_F(Musical, FlippedPolarityInACrossfade) {
    crossfade(scaled(Tune{.bars = 4}.bounce(), -1));
    EXPECT_THAT(alarmsOf(studio.check()), Contains(HasSubstr("polarity")));
}

TEST_F(Musical, KeysThatClashInACrossfade) {
    crossfade(Tune{.bars = 4, .seed = 2, .rootHertz = 233.08}.bounce());
    EXPECT_THAT(findingOf(studio.check(), "key-clash").measurement, HasSubstr("1 semitone"));
}

TEST_F(Musical, ALateCopyPhasesInACrossfade) {
    const Tune tune{.bars = 4};
    crossfade(joined(scaled(cycled(tune.loop(), 0, tune.hertz / 250), 0), tune.bounce()));
    const Finding finding = findingOf(studio.check(), "phasing");
    const bool entersCopy = finding.example.value_or(Seam{}).to == studio.node("B").identity.id;
    EXPECT_THAT(finding.measurement, HasSubstr(entersCopy ? "4.0 ms later" : "4.0 ms earlier"));
}

TEST_F(Musical, BeatsThatFlamInACrossfade) {
    const Tune faster{.bpm = 126, .bars = 4, .seed = 2, .rootHertz = 221.5};
    crossfade(faster.bounce());
    studio.node("B").clock.value.tempo = studio.node("B").ownClock.tempo = faster.bpm;
    studio.body<Segment>("B").exit = fromSeconds(faster.seconds());
    EXPECT_THAT(alarmsOf(studio.check()), Contains(HasSubstr("flam")));
}

TEST_F(Musical, AHoleInACrossfade) {
    crossfade(Tune{.bars = 4, .seed = 2, .rootHertz = 221.5}.bounce(), CurveShape::exp3);
    EXPECT_THAT(alarmsOf(studio.check()), Contains(HasSubstr("crossfade")));
}

TEST_F(Musical, ALoopThatDropsPartOfABeat) {
    const Tune tune;
    studio.loopingSound("Theme",
                        faded(cycled(tune.loop(), 0, tune.frames() - tune.hertz / 8), 0.003));
    EXPECT_THAT(findingOf(studio.check(), "loop-beat").message, HasSubstr("drops"));
}

TEST_F(Musical, AnEventGivesAShortAmbienceAway) {
    const Audio rain = scaled(loopingNoise(std::int64_t{6} * soundHertz, soundHertz, 1), 0.2F);
    studio.loopingSound("Rain", rain);
    EXPECT_THAT(alarmsOf(studio.check()), IsEmpty());
    studio.record("Rain", mixed(rain, struck(1, 0.5, 3000), 2));
    EXPECT_THAT(alarmsOf(studio.check()), ElementsAre("warning repeats"));
}

TEST_F(Musical, LoopTagsThatCountFramesAtALowerRate) {
    // The tags were written for the whole of a copy at 32 kHz.
    const Audio music = Tune{.bars = 2, .hertz = 44100}.loop();
    const auto tagged = [&](std::int64_t length) {
        return encode(music, Codec::flac, {"LOOPSTART=0", fmt::format("LOOPLENGTH={}", length)});
    };
    studio.loopingSound("Theme", music);
    studio.folder().write("Theme.wav", tagged(music.frames()));
    EXPECT_THAT(alarmsOf(studio.check()), IsEmpty());
    studio.folder().write("Theme.wav", tagged(music.frames() * 32000 / music.hertz));
    const Finding finding = onlyFinding();
    EXPECT_THAT(finding.message, HasSubstr("count frames at 32000 Hz"));
    EXPECT_EQ(std::get<FramePos>(finding.edits.at(1).after).index, music.frames());
}

TEST_F(Musical, SoundsWithUnlikeChannelsCannotJoinToTheSample) {
    studio.loopingSound("Head", loopingTone(24000, 48000, 2));
    studio.loopingSound("Rest", loopingTone(24000, 48000, 2));
    studio.sequence("Engine", {"Head", "Rest"});
    EXPECT_THAT(alarmsOf(studio.check()), Not(Contains(HasSubstr("channel-join"))));
    studio.record("Rest", loopingTone(24000, 48000, 1));
    EXPECT_THAT(findingOf(studio.check(), "channel-join").measurement,
                HasSubstr("2 and then 1 channels"));
    studio.body<RandomSequence>("Engine").transition = RandomSequence::Transition::crossfadePower;
    EXPECT_THAT(alarmsOf(studio.check()), Not(Contains(HasSubstr("channel-join"))));
}

TEST_F(Musical, AQuietSegmentIsFoundAmongItsSiblings) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        piece(fmt::format("Part{}", seed), {.bars = 4, .seed = seed});
    }
    studio.playlist("Story", {"Part1", "Part2", "Part3"});
    studio.node("Part2").settings[Property::volume].slider.value = -9;
    const CheckReport report = studio.check();
    EXPECT_THAT(alarmsOf(report), ElementsAre("warning level"));
    EXPECT_NEAR(std::get<Decibels>(findingOf(report, "level").edits.at(0).after).value, 0, 1);
    EXPECT_THAT(report.loudness, testing::SizeIs(3));
}

/// The seam benchmark in small: loops of seeded tunes, cut at any place, clean or with one fault.
TEST(SeamBenchmark, FindsPlantedFaultsAndPassesCleanWraps) {
    constexpr int cases = 12;
    std::map<std::string, int> flagged;
    RandomStream random(7, 0);
    for (int index = 0; index < cases; ++index) {
        const Tune tune{90 + static_cast<double>(random.below(70)), 4, random.below(1000),
                        150 + static_cast<double>(random.below(150)), index % 2 == 0};
        // Between two eighths, where no attack hides a fault.
        const Audio clean =
            cycled(tune.loop(),
                   tune.frames() *
                       static_cast<std::int64_t>(10 * random.below(32) + 3 + random.below(3)) / 320,
                   tune.frames());
        Audio clicking = clean;
        for (std::size_t at = 0; at < 2000; ++at) {
            clicking.samples[at] += 0.15F * (1 - static_cast<float>(at) / 2000);
        }
        for (const auto& [kind, audio] : {std::pair{"clean", clean},
                                          {"click", clicking},
                                          {"gap", joined(clean, silent(0.04))}}) {
            Studio studio;
            studio.loopingSound("Loop", audio);
            flagged[kind] += alarmsOf(studio.check()).empty() ? 0 : 1;
        }
    }
    EXPECT_EQ(flagged["clean"], 0);
    EXPECT_GE(flagged["click"], cases - 1);
    EXPECT_GE(flagged["gap"], cases - 1);
}

} // namespace
} // namespace segue::test
