#include "check/judges/judges.hpp"

#include "base/files.hpp"
#include "check/inspections/inspection.hpp"
#include "media/audio_writer.hpp"
#include "support/lantern.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class SettingsCheck : public ::testing::Test, protected Lantern {
protected:
    std::vector<Finding> inspect(MediaStore& media, std::span<const Seam> seams,
                                 const SearchOptions& options) const {
        VerdictCache cache({}, media);
        Inspection inspection{score, media, seams, options, cache, nodesInScope(score, options)};
        judgeScore(inspection);
        std::vector<Finding> found;
        std::ranges::transform(inspection.causes, std::back_inserter(found), &Cause::finding);
        return found;
    }

    /// The kinds of the errors and warnings.
    std::vector<std::string> faults(const SearchOptions& options = {}) {
        finishScore(score);
        MediaStore media;
        findings = inspect(media, SeamSearch(score, media, options).all().seams, options);
        std::erase_if(findings, [](const Finding& one) { return one.severity == Severity::note; });
        std::vector<std::string> kinds;
        kinds.reserve(findings.size());
        for (const Finding& finding : findings) {
            kinds.emplace_back(nameOf(finding.kind));
        }
        return kinds;
    }

    /// A tone between two silences, as the audio of Combat-A-Band.
    void useTone(std::int64_t before, std::int64_t tone, std::int64_t after,
                 float fadeInFrames = 0.5F) {
        std::vector<float> stereo(static_cast<std::size_t>(2 * (before + tone + after)));
        for (std::int64_t sample = 0; sample < 2 * tone; ++sample) {
            stereo[static_cast<std::size_t>(2 * before + sample)] =
                0.2F * std::cos(0.03F * static_cast<float>(sample)) *
                std::min(1.0F, std::pow(static_cast<float>(sample) / 2 / fadeInFrames, 2.0F));
        }
        const auto writer =
            createAudioWriter({.path = folder / "tone.wav", .length = {before + tone + after}});
        writer->write({}, stereo);
        writer->finish();
        mediaOf("Combat-A-Band").content = MediaFile{toUtf8(folder / "tone.wav")};
    }

    ScratchFolder folder;
    std::vector<Finding> findings;
};

TEST_F(SettingsCheck, TheExampleIsClean) {
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(SettingsCheck, AGeneralRuleBelowASpecificOneHidesIt) {
    music().rules.push_back(music().rules.front());
    ASSERT_THAT(faults(), ElementsAre("shadowed-rule"));
    EXPECT_THAT(findings[0].message, HasSubstr("rule 4 hides rules 2 and 3"));
    EXPECT_EQ(findings[0].cure, "move rule 4 above rule 2, or delete what is not meant");
    EXPECT_THAT(findings[0].file, HasSubstr("Default Work Unit.wwu"));
}

TEST_F(SettingsCheck, ARuleCanBeHiddenByTwoThatEachCoverAPart) {
    TransitionRule part = music().rules.at(1);
    part.destinations = {node<Segment>("Combat-A").identity.id};
    music().rules.push_back(part);
    EXPECT_THAT(faults(), IsEmpty());
    part.destinations = {node<Segment>("Combat-B").identity.id};
    music().rules.push_back(part);
    EXPECT_THAT(faults(), ElementsAre("shadowed-rule"));
}

TEST_F(SettingsCheck, AFindingKeepsItsIdWhenARuleIsAddedAboveIt) {
    music().rules.at(1).syncTo = TransitionRule::SyncTo::sameTime;
    ASSERT_THAT(faults(), ElementsAre("same-time"));
    const auto id = findings[0].id();
    TransitionRule other = music().rules.front();
    other.sources = {node<Playlist>("Story").identity.id};
    music().rules.insert(music().rules.begin() + 1, other);
    ASSERT_THAT(faults(), ElementsAre("same-time"));
    EXPECT_EQ(findings[0].id(), id);
}

TEST_F(SettingsCheck, SameTimeIsFineWithoutATransitionSegment) {
    music().rules.front().syncTo = TransitionRule::SyncTo::sameTime;
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(SettingsCheck, AValueWithNoPathIsSilentUnlessThatIsMeant) {
    auto& values = score.groups.begin()->second.values;
    values.push_back({.id = hashName("Boss"), .name = "Boss"});
    values.push_back({.id = hashName("Music_Off"), .name = "Music_Off"});
    EXPECT_THAT(faults(), IsEmpty()) << "the wildcard takes them";
    std::erase_if(music().entries, [](const auto& entry) { return entry.path.front() == 0; });
    ASSERT_THAT(faults(), ElementsAre("silent-switch"));
    EXPECT_EQ(findings[0].message, "nothing plays for Gameplay=Boss: no path matches");
    music().entries.push_back({.path = {hashName("Boss")}, .target = nothing});
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(SettingsCheck, TooManyCombinationsToTryAreSaidToBeUntried) {
    Node wide;
    wide.identity = {.id = 7, .name = "Wide"};
    wide.body = MusicSwitch{.arguments = std::vector(10, music().arguments.front())};
    score.nodes.emplace(7, wide);
    finishScore(score);
    MediaStore media;
    const auto found = inspect(media, {}, {.nodes = {7}});
    ASSERT_EQ(found.size(), 1U);
    EXPECT_THAT(found[0].message, HasSubstr("too many combinations"));
}

TEST_F(SettingsCheck, APathToAnEmptyPlaylistIsSilent) {
    body<Playlist>("Explore").root.children.clear();
    EXPECT_THAT(faults(), ElementsAre("silent-switch"));
}

TEST_F(SettingsCheck, ANestedSwitchNeedNotAnswerValuesThatNeverReachIt) {
    Node& combat = node<Playlist>("Combat");
    Node inner;
    inner.identity = {.id = 7, .name = "Inner"};
    inner.parent = std::exchange(combat.parent, 7);
    inner.body = MusicSwitch{music().arguments, {{{hashName("Combat")}, combat.identity.id}}};
    const auto route = [&](const char* value) {
        std::ranges::find(music().entries, std::vector{hashName(value)}, &MusicSwitch::Entry::path)
            ->target = 7;
    };
    score.nodes.emplace(7, inner);
    route("Combat");
    EXPECT_THAT(faults(), IsEmpty());
    route("Explore");
    ASSERT_THAT(faults(), ElementsAre("silent-switch"));
    EXPECT_EQ(findings[0].object, "Inner");
}

TEST_F(SettingsCheck, TheExitCueOfALongSegmentIsALongWait) {
    body<Segment>("Story-Theme").exit = {63'750};
    EXPECT_THAT(faults(), IsEmpty());
    music().rules.front().exitAt = SyncPoint::exitCue;
    ASSERT_THAT(faults(), ElementsAre("long-wait"));
    EXPECT_EQ(findings[0].message,
              "a change away from Story-Theme can wait 63 s for its exit point");
    EXPECT_THAT(faults({.nodes = {node<Playlist>("Story").identity.id}}), IsEmpty());
}

TEST_F(SettingsCheck, TheWaitForACueIsTheLongestStretchWithoutOne) {
    auto& theme = body<Segment>("Story-Theme");
    theme.exit = {63'750};
    theme.customCues = {{"a", hashName("a"), {10'750}}, {"b", hashName("b"), {50'750}}};
    music().rules.front().exitAt = SyncPoint::cue;
    ASSERT_THAT(faults(), ElementsAre("long-wait"));
    EXPECT_EQ(findings[0].measurement, "40 s when asked for at 0:10.000 of the segment");
    theme.customCues.insert(theme.customCues.begin() + 1, {"c", hashName("c"), {30'750}});
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(SettingsCheck, AFadeLongerThanItsSegmentCannotFit) {
    auto& rule = body<Playlist>("Explore").rules.front();
    rule.fadeOut = {.length = {9600}};
    rule.fadeIn = {.length = {9600}};
    EXPECT_THAT(faults(), IsEmpty());
    rule.fadeOut.length = {12'000};
    ASSERT_THAT(faults(), ElementsAre("fade-fit"));
    EXPECT_EQ(findings[0].measurement, "needs 12 s, and the segment lasts 9.6 s");
    EXPECT_THAT(describe(findings[0].example.value(), score), testing::StartsWith("Explore"));
    std::swap(rule.fadeOut, rule.fadeIn);
    ASSERT_THAT(faults(), ElementsAre("fade-fit"));
    EXPECT_THAT(findings[0].message, HasSubstr("the fade-in"));
}

TEST_F(SettingsCheck, ASwitchsFadeOutLongerThanEverySourceCannotFit) {
    music().rules.front().fadeOut = {.length = {25'000}};
    EXPECT_THAT(faults(), ::testing::Contains("fade-fit"));
}

TEST_F(SettingsCheck, ALookAheadLongerThanTheSegmentBeforeCannotFit) {
    auto& lookAhead = body<Track>("Story-Theme-Melody").lookAhead;
    lookAhead = {5000};
    EXPECT_THAT(faults(), IsEmpty());
    lookAhead = {5500};
    ASSERT_THAT(faults(), ElementsAre("look-ahead"));
    EXPECT_EQ(findings[0].measurement, "needs 6.25 s, and the segment lasts 6 s");
}

TEST_F(SettingsCheck, APlaybackLimitOfOneDropsATail) {
    auto& limit = node<Playlist>("Explore").limit;
    limit.voices = 1;
    ASSERT_THAT(faults(), ElementsAre("playback-limit"));
    EXPECT_EQ(findings[0].cure, "raise the limit to 2 or more, or turn it off");
    EXPECT_THAT(describe(findings[0].example.value(), score), testing::StartsWith("Explore"));
    limit.voices = 2;
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(SettingsCheck, APlaybackLimitOfOneIsFineUntilALookAheadOverlaps) {
    node<Playlist>("Explore").limit.voices = 1;
    auto& rule = body<Playlist>("Explore").rules.front();
    rule.playPostExit = rule.playPreEntry = false;
    const SearchOptions alone{.nodes = {node<Playlist>("Explore").identity.id}};
    EXPECT_THAT(faults(alone), IsEmpty());
    body<Track>("Explore-B").lookAhead = {100};
    EXPECT_THAT(faults(alone), ElementsAre("playback-limit"));
}

TEST_F(SettingsCheck, AWavMadeFromAnMp3IsKnownByItsDelayAndItsEnd) {
    useTone(1105, 48000, 1152 * 43 - 49105);
    ASSERT_THAT(faults(), ElementsAre("mp3-padding"));
    EXPECT_THAT(findings[0].cure, HasSubstr("first 1105 frames"));
    useTone(2257, 48000, 700);
    EXPECT_THAT(faults(), ElementsAre("mp3-padding"));
    useTone(0, 1152 * 40, 0);
    EXPECT_THAT(faults(), IsEmpty());
    useTone(0, 1152 * 40, 0, 6600);
    EXPECT_THAT(faults(), IsEmpty()) << "only a fade-in";
    useTone(1105, 48000, 0);
    EXPECT_THAT(faults(), IsEmpty()) << "only a late first note";
}

} // namespace
} // namespace segue::test
