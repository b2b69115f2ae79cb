#include "base/random.hpp"
#include "check/search/playlist_map.hpp"
#include "check/search/search.hpp"
#include "support/score_builder.hpp"

#include <gmock/gmock.h>

#include <set>

namespace segue::test {
namespace {

using testing::UnorderedElementsAre;

class Search : public testing::Test, public ScoreBuilder {
protected:
    std::vector<std::string> seamsOf(Seam::Kind kind) {
        finishScore(score);
        result = findSeams(score, *this, {.rate = {1000}});
        std::vector<std::string> lines;
        for (const Seam& seam : result.seams) {
            if (seam.kind == kind) {
                lines.push_back(describe(seam, score) +
                                (seam.variant.empty() ? "" : " with " + seam.variant));
            }
        }
        return lines;
    }

    MusicSwitch& calmAndFight() {
        segment("A", "Calm", 6000);
        segment("B", "Fight", 2000);
        playlist("Calm", "Music", {"A"});
        playlist("Fight", "Music", {"B"});
        return musicSwitch("Music", "", "Mood", {"Calm", "Fight"});
    }

    SearchResult result;
};

TEST_F(Search, ListsTheStepsThatAPlaylistCanTakeAndNoOther) {
    for (const char* name : {"Intro", "A", "B", "Unreached"}) {
        segment(name, "List", 1000);
    }
    playlist("List", "", {}, 1).root.children = {itemOf("Intro", 5),
                                                 {.id = 1,
                                                  .mode = PlaylistItem::Mode::randomStep,
                                                  .loopCount = {0},
                                                  .children = {itemOf("A"), itemOf("B")}},
                                                 itemOf("Unreached")};
    EXPECT_THAT(seamsOf(Seam::Kind::playlistStep),
                UnorderedElementsAre("Intro > A", "Intro > B", "A > B", "B > A"));
    EXPECT_THAT(seamsOf(Seam::Kind::loopWrap), UnorderedElementsAre("the loop of Intro"));
    EXPECT_THAT(seamsOf(Seam::Kind::end), testing::IsEmpty());
}

TEST_F(Search, SamplesTheStepsOfAHugeRandomPlaylist) {
    constexpr std::size_t count = 180;
    PlaylistItem& root = playlist("List", "", {}).root;
    root.mode = PlaylistItem::Mode::randomStep;
    for (std::size_t number = 0; number < count; ++number) {
        segment(std::to_string(number), "List", 1000);
        root.children.push_back(itemOf(std::to_string(number)));
    }
    finishScore(score);
    const PlaylistMap map = mapPlaylist(score, node("List"));
    EXPECT_TRUE(map.isSampled);
    EXPECT_EQ(map.steps.size(), 30'000U);
    for (const PlaylistItem& item : root.children) {
        EXPECT_NE(map.before(item.id), 0U);
        EXPECT_NE(map.after(item.id), 0U);
    }
}

TEST_F(Search, LeavesASegmentAtEveryPointThatItsRuleAllows) {
    auto& rules = calmAndFight().rules;
    rules = {{},
             {.sources = {hashName("Calm")}, .exitAt = SyncPoint::bar, .fadeOut = {{2500}}},
             {.sources = {hashName("Fight")}, .exitAt = SyncPoint::immediate}};
    EXPECT_THAT(seamsOf(Seam::Kind::transition),
                UnorderedElementsAre(
                    "A > B at bar 2", "A > B at bar 3", "A > B at exit cue",
                    "B > A at bar 1 beat 1.5", "B > A at bar 1 beat 2", "B > A at bar 1 beat 2.5",
                    "B > A at bar 1 beat 3", "B > A at bar 1 beat 3.5", "B > A at bar 1 beat 4",
                    "B > A at bar 1 beat 4.5", "B > A at exit cue", "Nothing > A", "Nothing > B"));
}

TEST_F(Search, ATransitionSegmentIsEnteredAtEachPointButLeftOnce) {
    segment("x", "Music", 1000);
    calmAndFight().rules.push_back(
        {.sources = {hashName("Calm")}, .exitAt = SyncPoint::bar, .bridge = {{hashName("x")}}});
    EXPECT_THAT(seamsOf(Seam::Kind::bridgeIn),
                UnorderedElementsAre("A > x at bar 2", "A > x at bar 3", "A > x at exit cue"));
    EXPECT_THAT(seamsOf(Seam::Kind::bridgeOut), UnorderedElementsAre("x > B"));
}

TEST_F(Search, HearsEachSubTrackWithoutTakingTheProduct) {
    segment("A", "List", 1000);
    playlist("List", "", {"A"});
    Track& first = body<Track>("A track");
    first.type = Track::Type::random;
    first.subTracks.resize(3, first.subTracks[0]);
    add("Drums", "A", first);
    const auto wraps = seamsOf(Seam::Kind::loopWrap);
    ASSERT_EQ(wraps.size(), 3U);
    EXPECT_THAT(wraps[2], testing::AllOf(testing::HasSubstr("A track sub-track 3"),
                                         testing::HasSubstr("Drums sub-track 3")));
}

TEST_F(Search, FindsClipEdgesAndRepeatsButNotThoseOnTheCues) {
    segment("A", "List", 4000);
    playlist("List", "", {"A"});
    body<Track>("A track").subTracks[0].clips = {{.media = media("riff", 2000), .end = {3000}}};
    EXPECT_THAT(
        seamsOf(Seam::Kind::clipEdge),
        UnorderedElementsAre("a clip's edge on track A track in A at bar 2 beat 3 (0:03.000)"));
    EXPECT_THAT(seamsOf(Seam::Kind::clipRepeat),
                UnorderedElementsAre("a clip's repeat on track A track in A at bar 2 (0:02.000)"));
}

TEST_F(Search, StemsThatStopTogetherMakeOneSeam) {
    segment("A", "List", 4000, 0, 1000);
    playlist("List", "", {"A"});
    add("Drums", "A", body<Track>("A track"));
    EXPECT_EQ(seamsOf(Seam::Kind::clipEdge).size(), 1U);
}

TEST_F(Search, FindsTheLoopsAndStepsOfSounds) {
    sound("Intro", "Box", 500);
    sound("Body", "Box", 1000, 0);
    RandomSequence& box = container("Box", "", {"Intro", "Body"});
    box.random = false;
    box.continuous = true;
    EXPECT_THAT(seamsOf(Seam::Kind::soundStep), UnorderedElementsAre("Intro > Body"));
    EXPECT_THAT(seamsOf(Seam::Kind::soundLoop), UnorderedElementsAre("the loop of Body"));
}

TEST_F(Search, KeysSurviveANewRuleANewTargetAndARename) {
    MusicSwitch& music = calmAndFight();
    const auto keys = [&] {
        seamsOf(Seam::Kind::end);
        std::set<std::string> all;
        std::ranges::transform(result.seams, std::inserter(all, all.end()), &Seam::key);
        return all;
    };
    const auto before = keys();
    segment("C", "Music", 3000);
    music.entries.insert(music.entries.begin(), {{hashName("C")}, hashName("C")});
    music.rules.insert(music.rules.begin(), {.sources = {hashName("C")}});
    node("A").identity.name = "Renamed";
    EXPECT_THAT(keys(), testing::IsSupersetOf(before));
}

TEST_F(Search, OpensAVolumeSliderWhoseDefaultMutesTheMusic) {
    calmAndFight();
    parameter("Volume", 0);
    node("Music").settings[Property::volume].rtpcs = {
        {{.id = hashName("Volume")}, {{{0, -200}, {100, 0}}}}};
    ASSERT_FALSE(seamsOf(Seam::Kind::transition).empty());
    for (const Seam& seam : result.seams) {
        EXPECT_EQ(std::ranges::count(seam.recipe.inputs, 100,
                                     [](const Input& input) { return input.action.value.value; }),
                  1)
            << seam.key;
    }
}

TEST_F(Search, SeamsFoundWithoutTheNotesAreWhereTheyAreWithThem) {
    calmAndFight().rules.front().exitAt = SyncPoint::bar;
    // Each note plays two sounds, one after the other.
    RandomSequence& piano = container("Piano", "", {"hit", "ring"});
    piano.continuous = true;
    piano.transition = RandomSequence::Transition::sampleAccurate;
    sound("hit", "Piano", 100);
    sound("ring", "Piano", 100);
    node("A").midiTarget = {hashName("Piano"), hashName("A")};
    const MidiInfo notes{.notes = {{0, 1, 0, 60, 127}, {2, 3, 0, 67, 40}}, .lengthBeats = 4};
    body<Track>("A track").subTracks.front().clips = {
        {.media = midiMedia("notes", notes), .isMidi = true, .end = {7000}}};
    EXPECT_THAT(seamsOf(Seam::Kind::transition), testing::Contains("A > B at bar 2"));
    std::size_t mostVoices = 0;
    for (const Seam& seam : result.seams) {
        if (seam.kind == Seam::Kind::transition) {
            Diagnostics ignored;
            const Timeline full =
                playRecipe(score, *this, ignored, seam.recipe, seam.at + Frames{1});
            EXPECT_EQ(full.joins.at(seam.join).kind, Join::Kind::transition);
            EXPECT_EQ(full.joins.at(seam.join).at, seam.at);
            mostVoices = std::max(mostVoices, full.voices.size());
        }
    }
    EXPECT_GE(mostVoices, 8U);
}

class RandomSearch : public testing::TestWithParam<int> {};

TEST_P(RandomSearch, NoGameMeetsAPairAndRuleThatItLacks) {
    const auto seed = static_cast<std::uint64_t>(GetParam());
    ScoreBuilder builder;
    buildRandomMusic(builder, seed);
    const Score& score = builder.score;
    Diagnostics diagnostics;
    std::set<std::tuple<ShortId, ShortId, ShortId, std::size_t>> listed;
    const auto seams = findSeams(score, builder, {.rate = {1000}}).seams;
    for (std::size_t index = 0; index < seams.size(); ++index) {
        const Seam& seam = seams[index];
        listed.emplace(seam.from, seam.to, seam.owner, seam.rule);
        if (seam.join != noIndex && index % 16 == 0) {
            ASSERT_EQ(playRecipe(score, builder, diagnostics, seam.recipe, seam.at + Frames{1})
                          .joins.at(seam.join)
                          .at,
                      seam.at);
        }
    }

    for (std::uint64_t round = 0; round < 12; ++round) {
        constexpr FramePos length{200'000};
        Sequencer sequencer(score, builder, diagnostics, {{1000}, round});
        for (const auto& [at, action] : randomGame(seed * 100 + round, length)) {
            sequencer.post({at, action});
        }
        sequencer.advanceTo(length);
        const Timeline& timeline = sequencer.timeline();
        const auto segmentOf = [&](std::size_t play) {
            return play == noIndex ? nothing : timeline.plays[play].segment;
        };
        for (const Join& join : timeline.joins) {
            // A stinger over silence or a transition segment, and a start, join no two pieces of
            // music.
            const bool overMusic =
                join.from != noIndex && timeline.plays[join.from].role == SegmentPlay::Role::music;
            if (join.kind != Join::Kind::start && (join.kind != Join::Kind::stinger || overMusic) &&
                join.kind != Join::Kind::trackSwitch) {
                ASSERT_TRUE(listed.contains(
                    {segmentOf(join.from), segmentOf(join.to), join.container, join.rule}))
                    << "round " << round << " at " << join.at.index << ": "
                    << score.nodeName(segmentOf(join.from)) << " > "
                    << score.nodeName(segmentOf(join.to)) << " by rule " << join.rule << " of "
                    << score.nodeName(join.container);
            }
        }
    }
}

/// Every setting that bears on the order of a continuous container's items.
std::vector<RandomSequence> everyOrderOf(RandomSequence box) {
    std::vector<RandomSequence> orders;
    box.continuous = true;
    for (unsigned bits = 0; bits < 32; ++bits) {
        box.random = (bits & 1) != 0;
        box.shuffle = box.reverseAtEnd = (bits & 2) != 0;
        box.resetEachPlay = (bits & 4) != 0;
        box.avoidRepeat = (bits & 4) != 0 ? 1 : 0;
        box.loopCount = std::array<Randomized<int>, 4>{{{1}, {2}, {0}, {1, 0, 1}}}.at(bits >> 3);
        orders.push_back(box);
    }
    return orders;
}

TEST_F(Search, ListsExactlyTheStepsThatAGameCanMeetInAContinuousContainer) {
    for (const char* name : {"A", "B", "C"}) {
        sound(name, "Box", 100);
    }
    int number = 0;
    for (const RandomSequence& box : everyOrderOf(container("Box", "", {"A", "B", "C"}))) {
        body<RandomSequence>("Box") = box;
        const std::vector<std::string> listed = seamsOf(Seam::Kind::soundStep);

        Diagnostics diagnostics;
        Sequencer game(score, *this, diagnostics, {{1000}});
        RandomStream chance(0, 0);
        for (FramePos at; at < FramePos{200'000}; at += Frames{2000}) {
            game.post({at, playAction(hashName("Box"))});
            game.post({at + nearestFrames(chance.between(50, 1500)), {.type = Action::Type::stop}});
        }
        game.advanceTo({200'000});
        std::set<std::string> met;
        const Timeline& timeline = game.timeline();
        for (const Join& step : timeline.joins) {
            met.insert(score.nodeName(timeline.voices[step.from].node) + " > " +
                       score.nodeName(timeline.voices[step.to].node));
        }
        EXPECT_THAT(listed, testing::UnorderedElementsAreArray(met)) << "order " << number++;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSearch,
                         testing::Values(0, 1, 2, 3, 4, 5, 13, 29, 41, 47, 51, 60));

} // namespace
} // namespace segue::test
