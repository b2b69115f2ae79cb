#include "check/diff/source_diff.hpp"
#include "reports/reports.hpp"

#include "app/source.hpp"
#include "audio_files/audio_files.hpp"
#include "bank_writer/wem_writer.hpp"
#include "base/files.hpp"
#include "support/lantern.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

class SourceDiff : public ::testing::Test, protected Lantern {
protected:
    void compare() {
        finishScore(score);
        finishScore(older.score);
        MediaStore media;
        found = compareSources({"old", older.score, media}, {"new", score, media}, 0);
    }

    std::vector<std::string> targets() const {
        std::vector<std::string> names;
        names.reserve(found.targets.size());
        for (const auto& change : found.targets) {
            names.push_back(change.target.identity.name);
        }
        return names;
    }

    std::vector<std::string> seams(ChangeKind kind) const {
        std::vector<std::string> descriptions;
        for (const auto& change : found.seams) {
            if (change.kind == kind) {
                descriptions.push_back(change.description);
            }
        }
        return descriptions;
    }

    /// For what both versions have.
    void inBoth(const std::function<void(Lantern&)>& edit) {
        edit(older);
        edit(*this);
    }

    Lantern older;
    SourceDifference found;
};

TEST_F(SourceDiff, RenamesAndOrdersThatPlaybackIgnoresAreNoChange) {
    node<Segment>("Alarm").identity.name = "Siren";
    std::ranges::reverse(music().entries);
    music().rules.front().fadeIn.shape = CurveShape::exp3;
    compare();
    EXPECT_TRUE(found.empty());
    EXPECT_GT(found.sharedSeams, 100U);
    EXPECT_THAT(diffJson({found, found.empty()}), HasSubstr(R"("same": true)"));
}

TEST_F(SourceDiff, AVolumeChangesWhatPlaysItAndNothingElse) {
    node<Segment>("Explore-B").settings[Property::volume].slider.value = -6;
    compare();
    ASSERT_EQ(found.objects.size(), 1U);
    EXPECT_THAT(found.objects[0].aspects, ElementsAre("volume from 0 to -6 dB"));
    EXPECT_THAT(targets(), ElementsAre("Play_Music", "Music", "Explore", "Explore-B"));
    EXPECT_THAT(seams(ChangeKind::changed), Contains("Explore-A > Explore-B"));
    EXPECT_THAT(seams(ChangeKind::changed), Not(Contains(HasSubstr("Story-Intro > Story-Theme"))));
    EXPECT_THAT(seams(ChangeKind::added), IsEmpty());
}

TEST_F(SourceDiff, ABusReachesAllThatPlaysThroughIt) {
    score.busses.at(hashName("Master Audio Bus")).settings[Property::busVolume].slider.value = -3;
    compare();
    EXPECT_THAT(targets(), Contains("Treasure"));
    EXPECT_EQ(seams(ChangeKind::changed).size(), found.sharedSeams);
}

TEST_F(SourceDiff, AGameParameterReachesWhatItDrives) {
    const ShortId health = hashName("Health");
    inBoth([&](Lantern& one) {
        one.score.gameParameters[health].identity = {health, "Health"};
        one.node<Segment>("Explore-B")
            .settings[Property::volume]
            .rtpcs.push_back({{.id = health}, {.points = {{0, -20}, {100, 0}}}});
    });
    score.gameParameters[health].initial = 100;
    compare();
    EXPECT_THAT(targets(), ElementsAre("Play_Music", "Music", "Explore", "Explore-B"));
    EXPECT_EQ(found.targets.at(0).because, "Health");
    EXPECT_THAT(seams(ChangeKind::changed), Contains("Explore-A > Explore-B"));
}

TEST_F(SourceDiff, AStateGroupReachesWhatFollowsItThroughSendsButNotItsNamesakesUsers) {
    // The music switches on a switch group of this name.
    const GroupRef state{GroupRef::Kind::stateGroup, hashName("Gameplay")};
    inBoth([&](Lantern& one) {
        one.score.groups[state].identity = {state.id, "Gameplay"};
        one.score.busses[1].identity = {1, "Hall"};
        one.score.busses[1].auxSends = {2};
        one.score.busses[2].identity = {2, "Echo"};
        one.score.busses[2].settings[Property::busVolume].states.push_back({state.id, {{7, -6}}});
        Node& story = one.node<Playlist>("Story");
        story.auxSends = {{1}, story.identity.id};
    });
    const auto reached = ElementsAre("Play_Music", "Music", "Story", "Story-Intro", "Story-Theme");
    score.groups[state].defaultTransition = {5000};
    compare();
    EXPECT_THAT(targets(), reached);

    score.groups[state] = older.score.groups[state];
    score.busses[2].settings[Property::busVolume].slider.value = -3;
    compare();
    EXPECT_THAT(targets(), reached);
}

TEST_F(SourceDiff, ARuleChangesOnlyTheSeamsThatItGoverns) {
    body<Playlist>("Combat").rules.front().playPostExit = false;
    compare();
    EXPECT_THAT(found.objects.at(0).aspects, ElementsAre("rule 1 source"));
    EXPECT_THAT(targets(), ElementsAre("Play_Music", "Music", "Combat"));
    EXPECT_THAT(seams(ChangeKind::changed), Contains("Combat-A > Combat-B"));
    EXPECT_THAT(seams(ChangeKind::changed), Each(HasSubstr("Combat-")));
}

TEST_F(SourceDiff, ACueMovedByOneFrameIsAChange) {
    body<Segment>("Combat-A").exit.count += 1.0 / 48;
    compare();
    EXPECT_THAT(found.objects.at(0).aspects, ElementsAre("exit cue from 12800 to 12800.0208 ms"));
}

TEST_F(SourceDiff, NewAudioUnderTheSameNameIsAChange) {
    mediaOf("Alarm").content = mediaOf("Treasure").content;
    compare();
    EXPECT_THAT(found.objects.at(0).aspects, ElementsAre("audio of Alarm.wav"));
    EXPECT_THAT(targets(), UnorderedElementsAre("Play_Music", "Music", "Alarm"));
}

TEST_F(SourceDiff, ARemovedSegmentTakesItsSeamsWithIt) {
    score.nodes.erase(node<Track>("Explore-C").identity.id);
    score.nodes.erase(node<Segment>("Explore-C").identity.id);
    body<Playlist>("Explore").root.children.pop_back();
    compare();
    ASSERT_EQ(found.objects.size(), 2U);
    EXPECT_THAT(found.objects[0].aspects, ElementsAre("playlist"));
    EXPECT_EQ(found.objects[1].kind, ChangeKind::removed);
    EXPECT_THAT(seams(ChangeKind::removed), Contains("Explore-A > Explore-C"));
}

TEST_F(SourceDiff, MissingMediaAreNamedAndNotTakenForAChange) {
    std::get<MediaFile>(mediaOf("Alarm").content).path += ".gone";
    compare();
    EXPECT_THAT(found.uncompared, ElementsAre("Alarm.wav"));
    EXPECT_TRUE(found.empty());
}

TEST_F(SourceDiff, AConversionToMonoIsNoEdit) {
    const ScratchFolder folder;
    Audio stereo{48000, 2};
    std::vector<std::int16_t> mono;
    for (const float sample : loopingTone(48'000, 48000, 1).samples) {
        stereo.samples.insert(stereo.samples.end(), {sample, 0});
        mono.push_back(static_cast<std::int16_t>(sample * 16384));
    }
    older.mediaOf("Explore-B").content =
        MediaFile{toUtf8(folder.write("a.wav", encode(stereo, Codec::wavFloat)))};
    const auto convert = [&](const char* name) {
        mediaOf("Explore-B").content =
            MediaFile{.path = toUtf8(folder.write(name, pcmWem(mono))), .isWem = true};
        compare();
    };
    convert("1.wem");
    EXPECT_THAT(found.objects, IsEmpty());
    std::fill_n(mono.begin(), 24'000, 0);
    convert("2.wem");
    EXPECT_THAT(found.objects, Not(IsEmpty()));
}

TEST(SourceDiffCorpus, AProjectAndItsVorbisBanksAreAlike) {
    const auto project = sharedFolder() / "corpus/animalfps-2019/Animal FPS_WwiseProject";
    if (!std::filesystem::exists(project)) {
        GTEST_SKIP() << "no corpus of real projects";
    }
    const Source older(project);
    const Source newer(project / "GeneratedSoundBanks/Windows");
    const auto found = compareSources({"project", older.score(), older.media()},
                                      {"banks", newer.score(), newer.media()}, 0);
    EXPECT_TRUE(found.empty()) << diffJson({found, found.empty()});
    EXPECT_GT(found.sharedSeams, 50U);
}

} // namespace
} // namespace segue::test
