#include "rehearsal.hpp"

namespace segue::test {
namespace {

using Mode = PlaylistItem::Mode;

class Playlists : public Rehearsal {
protected:
    /// Over the one-second segments A to D.
    Playlist& ofFour(Mode mode, int loops) {
        for (const char* name : {"A", "B", "C", "D"}) {
            segment(name, "List", 1000);
        }
        Playlist& list = playlist("List", "", {"A", "B", "C", "D"}, loops);
        list.root.mode = mode;
        play("List");
        return list;
    }
};

TEST_F(Playlists, PickupsAndTailsOverlapAtTheCues) {
    segment("A", "List", 2000, 300, 700);
    playlist("List", "", {"A"}, 2);
    play("List");
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-3000", "A 2000-5000"));
    EXPECT_THAT(markers(), ElementsAre("300 Entry: A", "2300 Entry: A"));
    EXPECT_THAT(returns, ElementsAre(FramePos{2300}));
    EXPECT_EQ(endedAt, FramePos{5000});
}

TEST_F(Playlists, EveryPassHasTheSameRoundedLength) {
    segment("A", "List", 1000.4);
    playlist("List", "", {"A"});
    play("List");
    run(1'000'001);
    EXPECT_EQ(markers().back(), "1000000 Entry: A");
}

TEST_F(Playlists, ItsRulesCanDropPreEntryAndPostExit) {
    segment("A", "List", 2000, 300, 700);
    playlist("List", "", {"A"}, 2)
        .rules.push_back({.sources = {hashName("A")},
                          .destinations = {hashName("A")},
                          .playPostExit = false,
                          .playPreEntry = false});
    play("List");
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-2300", "A 2300-5000"));
    EXPECT_EQ(position(1, 2300), 300);
}

TEST_F(Playlists, ItsRulesCanInsertATransitionSegment) {
    ofFour(Mode::sequenceContinuous, 1)
        .rules.push_back({.sources = {hashName("A")}, .bridge = {{hashName("x")}}});
    segment("x", "", 500);
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "x 1000-1500", "B 1500-2500", "C 2500-3500",
                                      "D 3500-4500"));
}

TEST_F(Playlists, APreEntryLongerThanTheSegmentBeforeStillPlaysWhole) {
    ofFour(Mode::sequenceContinuous, 1);
    segment("D", "List", 1000, 2500);
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "D 500-4000", "B 1000-2000", "C 2000-3000"));
}

TEST_F(Playlists, AStepSequenceRemembersItsPlace) {
    auto& root = ofFour(Mode::sequenceContinuous, 3).root;
    root.children = {itemOf("A", 2),
                     {.id = 1,
                      .mode = Mode::sequenceStep,
                      .loopCount = {2},
                      .children = {itemOf("B"), itemOf("C"), itemOf("D")}}};
    run(100'000);
    EXPECT_EQ(order(), "AABCAADBAACD");
}

TEST_F(Playlists, AShufflePlaysAllBeforeAnyAgainAndNeverOneTwiceRunning) {
    ofFour(Mode::randomStep, 0).root.shuffle = true;
    run(400'000);
    const auto played = order();
    for (std::size_t start = 0; start < 400; start += 4) {
        EXPECT_TRUE(std::ranges::is_permutation(played.substr(start, 4), std::string("ABCD")))
            << start;
    }
    EXPECT_EQ(std::ranges::adjacent_find(played), played.end());
}

TEST_F(Playlists, StandardRandomFollowsItsWeights) {
    auto& root = ofFour(Mode::randomStep, 0).root;
    root.avoidRepeat = 0;
    root.children[0].weight = 150;
    run(2'000'000);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(order(), 'A')), 1000, 70);
}

TEST_F(Playlists, AvoidingMoreRepeatsThanItHasChildrenLeavesOne) {
    ofFour(Mode::randomStep, 0).root.avoidRepeat = 99;
    run(12'000);
    EXPECT_EQ(order().substr(0, 8), order().substr(4, 8));
}

TEST_F(Playlists, ARandomContinuousPassEndsOnceAllHavePlayed) {
    ofFour(Mode::randomContinuous, 1);
    run(1'000'000);
    const auto played = order();
    EXPECT_EQ(std::set(played.begin(), played.end()).size(), 4U);
    EXPECT_EQ(std::ranges::count(played, played.back()), 1);
}

TEST_F(Playlists, ARandomisedLoopCountCoversItsRange) {
    ofFour(Mode::sequenceContinuous, 0).root.children[0].loopCount = {2, -1, 1};
    run(300'000);
    EXPECT_THAT(order(), testing::AllOf(testing::HasSubstr("DAB"), testing::HasSubstr("DAAB"),
                                        testing::HasSubstr("DAAAB"),
                                        testing::Not(testing::HasSubstr("AAAA")),
                                        testing::Not(testing::HasSubstr("DB"))));
}

TEST_F(Playlists, AnEditElsewhereDoesNotReshuffleIt) {
    ofFour(Mode::randomStep, 0);
    run(30'000);
    const auto before = order();
    segment("", "Other", 700);
    playlist("Other", "", {""}).root.mode = Mode::randomStep;
    inputs.insert(inputs.begin(), {{}, playAction(hashName("Other"))});
    run(30'000);
    EXPECT_EQ(order(), before);
    options.seed = 1;
    run(30'000);
    EXPECT_NE(order(), before);
}

TEST_F(Playlists, SteeringChoosesTheFirstItems) {
    ofFour(Mode::sequenceContinuous, 1);
    options.steering.playlistItems[hashName("List")] = {hashName("D"), hashName("B")};
    run(10'000);
    EXPECT_EQ(order(), "DBCD");
}

TEST_F(Playlists, AnEndlessLoopOfEmptySegmentsStopsWithAnError) {
    segment("A", "List", 0);
    playlist("List", "", {"A"});
    play("List");
    run(1000);
    EXPECT_TRUE(endedAt);
    EXPECT_THAT(messages(), ElementsAre(testing::HasSubstr("segments of no length")));
}

TEST_F(Playlists, AnEndlessLoopOfEmptyGroupsPlaysNothing) {
    playlist("List", "", {}).root.children = {{.id = 1, .loopCount = {0}}};
    play("List");
    run(1000);
    EXPECT_EQ(endedAt, FramePos{});
}

TEST_F(Playlists, AClipIsTrimmedFadedAndRepeated) {
    segment("A", "", 4000);
    body<Track>("A track").subTracks[0].clips = {{.media = media("loop", 1000),
                                                  .playAt = {700},
                                                  .begin = {-200},
                                                  .end = {2500},
                                                  .fadeIn = {{100}},
                                                  .fadeOut = {{400}}}};
    play("A");
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("loop 500-3200"));
    EXPECT_EQ(position(0, 500), 800);
    EXPECT_EQ(timeline.voices[0].loop->region, (FrameRange{{0}, {1000}}));
    EXPECT_EQ(fadeGain(0, 550), 0.5);
    EXPECT_EQ(fadeGain(0, 3100), 0.25);
}

TEST_F(Playlists, SequenceAndRandomTracksChooseAtEachPlay) {
    segment("A", "List", 1000);
    Track& track = body<Track>("A track");
    track.subTracks.push_back({.clips = {{.media = media("B", 1000), .end = {1000}}}});
    track.subTracks.emplace_back();
    track.type = Track::Type::sequence;
    playlist("List", "", {"A"});
    play("List");
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "B 1000-2000", "A 3000-4000", "B 4000-5000"));
    track.type = Track::Type::random;
    run(900'000);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(order(), 'B')), 300, 45);
    EXPECT_NEAR(static_cast<double>(order().size()), 600, 45);
}

TEST_F(Playlists, CuesMarkAndPostEvents) {
    segment("A", "", 2000);
    body<Segment>("A").customCues = {{"Drop", hashName("Drop"), {750}}};
    body<Track>("A track").subTracks[0].eventCues = {{hashName("Ring"), {1500}}};
    sound("Bell", "", 3000);
    event("Ring", {playAction(hashName("Bell"))});
    play("A");
    run(10'000);
    EXPECT_THAT(markers(), ElementsAre("0 Entry: A", "750 Cue: Drop", "1500 Shot: Bell"));
    EXPECT_EQ(endedAt, FramePos{4500});
}

TEST_F(Playlists, PlaybackSpeedMovesTheCues) {
    ofFour(Mode::sequenceContinuous, 1);
    parameter("Hurry", 0);
    node("List").settings[Property::playbackSpeed].rtpcs = {
        {{.id = hashName("Hurry")}, {{{0, 1}, {1, 2}}}}};
    at(1500, setGameParameterAction(hashName("Hurry"), 1));
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "B 1000-1750", "C 1750-2250", "D 2250-2750"));
    EXPECT_EQ(position(1, 1600), 700);
}

TEST_F(Playlists, ObeysPauseSeekAndStopButNotBreak) {
    ofFour(Mode::sequenceContinuous, 0);
    at(400, act(Action::Type::pause, "List"));
    at(900, act(Action::Type::resume, ""));
    Action seek = act(Action::Type::seek, "List");
    seek.value = {0.8};
    at(1600, seek);
    at(2000, act(Action::Type::breakLoop, "List"));
    at(3000, act(Action::Type::stop, "List"));
    play("List", 5000);
    at(5900, act(Action::Type::stop, "List", 200));
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1500", "B 1500-1600", "B 1600-1800", "C 1800-2800",
                                      "D 2800-3000", "A 5000-6000", "B 6000-6100"));
    EXPECT_EQ(position(0, 1000), 500);
    EXPECT_EQ(fadeGain(6, 6050), 0.25);
    EXPECT_EQ(endedAt, FramePos{6100});
}

TEST_F(Playlists, SegmentsThatPileUpWaitingForAFarClipAreRefused) {
    playlist("List", "", {"A"});
    segment("A", "List", 1000);
    body<Track>("A track").subTracks.at(0).clips.at(0).playAt = {2e9};
    play("List");
    EXPECT_THAT([&] { run(5'000'000); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("4096 segments are under way")));
}

} // namespace
} // namespace segue::test
