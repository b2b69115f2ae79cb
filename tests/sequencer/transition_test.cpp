#include "rehearsal.hpp"

#include "sequencer/music/rules.hpp"

namespace segue::test {
namespace {

/// Calm loops A (8 s, with a 700 ms tail); Fight plays B then C (4 s each, B with a 300 ms pickup).
class Transitions : public Rehearsal {
protected:
    Transitions() : music(musicSwitch("Music", "", "Mood", {"Calm", "Fight", "Sad", "Silence"})) {
        segment("A", "Calm", 8000, 0, 700);
        segment("B", "Fight", 4000, 300);
        segment("C", "Fight", 4000);
        segment("Sad", "Music", 4000);
        playlist("Calm", "Music", {"A"});
        playlist("Fight", "Music", {"B", "C"});
        set(0, "Mood", "Calm");
        play("Music");
    }

    /// For every change, but not for the start.
    TransitionRule& rule(SyncPoint exitAt) {
        return music.rules.emplace_back(
            TransitionRule{.sources = {hashName("Music")}, .exitAt = exitAt});
    }
    Lines transitions() const { return markers(Marker::Kind::transition); }

    MusicSwitch& music;
};

TEST_F(Transitions, TheDefaultRuleWaitsForTheExitCueAndKeepsTailAndPickup) {
    set(1000, "Mood", "Fight");
    run(9000);
    EXPECT_THAT(markers(), ElementsAre("0 Entry: A", "1000 Switch: Mood=Fight",
                                       "8000 Transition: Calm > Fight", "8000 Entry: B"));
    EXPECT_THAT(voices(), ElementsAre("A 0-8700", "B 7700-12000"));
}

TEST_F(Transitions, EachExitPointTakesTheFirstThatLeavesRoomForThePickup) {
    body<Segment>("A").customCues = {{"x", hashName("x"), {2600}}, {"y", hashName("y"), {5100}}};
    node("Music").clock.value.gridPeriod = {3000};
    node("Music").clock.value.gridOffset = {100};
    set(1750, "Mood", "Fight");
    for (const auto& [exitAt, filter, expected] : std::vector<std::tuple<SyncPoint, ShortId, int>>{
             {SyncPoint::immediate, 0, 2050},
             {SyncPoint::beat, 0, 2500},
             {SyncPoint::bar, 0, 4000},
             {SyncPoint::grid, 0, 3100},
             {SyncPoint::cue, 0, 2600},
             {SyncPoint::customCue, hashName("y"), 5100},
             {SyncPoint::cue, hashName("z"), 8000}}) {
        rule(exitAt).exitCueFilter = filter;
        run(9000);
        EXPECT_THAT(transitions(),
                    ElementsAre(fmt::format("{} Transition: Calm > Fight", expected)));
        EXPECT_EQ(voices().front(), fmt::format("A 0-{}", expected == 8000 ? 8700 : expected));
    }
}

TEST_F(Transitions, ABeatFollowsTheLowerNumberOfTheTimeSignature) {
    node("Music").clock.value = {.beatsPerBar = 6, .beatValue = 8};
    rule(SyncPoint::bar);
    set(100, "Mood", "Sad");
    run(9000);
    EXPECT_THAT(transitions(), ElementsAre("1500 Transition: Calm > Sad"));
}

TEST_F(Transitions, TooLateForThisExitCueItTakesTheNext) {
    set(7800, "Mood", "Fight");
    run(17'000);
    EXPECT_THAT(transitions(), ElementsAre("16000 Transition: Calm > Fight"));
}

TEST_F(Transitions, LookAheadDelaysATransitionButNotTheStart) {
    body<Track>("A track").lookAhead = body<Track>("Sad track").lookAhead = {100};
    rule(SyncPoint::immediate);
    set(1000, "Mood", "Sad");
    run(2000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1100", "Sad 1100-5100"));
}

TEST_F(Transitions, ACustomCueThatNeverComesFallsBackOnTheExitCue) {
    rule(SyncPoint::customCue);
    set(1000, "Mood", "Fight");
    run(9000);
    EXPECT_THAT(transitions(), ElementsAre("8000 Transition: Calm > Fight"));
    EXPECT_THAT(messages(), ElementsAre(testing::HasSubstr("no exit point within 64 segments")));
}

TEST_F(Transitions, FadeOffsetsPlaceTheEndOfOneAndTheStartOfTheOther) {
    TransitionRule& crossfade = rule(SyncPoint::immediate);
    crossfade.fadeOut = {{1000}, {400}};
    crossfade.fadeIn = {{400}, {-200}, CurveShape::sine};
    set(1000, "Mood", "Fight");
    run(3000);
    EXPECT_THAT(transitions(), ElementsAre("1600 Transition: Calm > Fight"));
    EXPECT_THAT(voices(), ElementsAre("A 0-2000", "B 1400-5600"));
    EXPECT_EQ(fadeGain(0, 1250), 0.75);
    EXPECT_DOUBLE_EQ(fadeGain(1, 1600), std::sqrt(0.5));
}

TEST_F(Transitions, AFadeOutThatOutlastsTheSegmentGoesOnIntoTheNext) {
    rule(SyncPoint::immediate).fadeOut = {{2000}, {2000}};
    set(7000, "Mood", "Sad");
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-8700", "Sad 7000-11000", "A 8000-9000"));
    EXPECT_THAT(markers(Marker::Kind::entry), ElementsAre("0 Entry: A", "7000 Entry: Sad"));
}

TEST_F(Transitions, UnderAFadeOutThePlaylistGoesOnFromItsExitCueToo) {
    rule(SyncPoint::exitCue).fadeOut = {{1000}, {1000}};
    set(7000, "Mood", "Sad");
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-8700", "A 8000-9000", "Sad 8000-12000"));
    EXPECT_TRUE(timeline.plays.at(1).isOutgoing());
    EXPECT_THAT(markers(Marker::Kind::entry), ElementsAre("0 Entry: A", "8000 Entry: Sad"));
}

TEST_F(Transitions, ASeekIsATransitionUnderTheRuleAndWraps) {
    rule(SyncPoint::bar);
    Action seek = act(Action::Type::seek, "Music");
    seek.value = {9};
    at(500, seek);
    run(3000);
    EXPECT_THAT(voices(), ElementsAre("A 0-2000", "A 2000-9700"));
    EXPECT_EQ(position(1, 2000), 1000);
}

TEST_F(Transitions, EachPauseNeedsItsResumeUnlessThatIsAMasterResume) {
    Action master = act(Action::Type::resume, "");
    master.isMasterResume = true;
    sound("Rain", "", 9000);
    play("Rain");
    for (const int frame : {100, 200, 1100, 1200}) {
        at(frame, act(Action::Type::pause, ""));
    }
    at(300, act(Action::Type::resume, ""));
    at(400, act(Action::Type::resume, ""));
    at(1300, master);
    run(3000);
    EXPECT_EQ(position(0, 2000), 1500);
    EXPECT_EQ(position(1, 2000), 1500);
}

TEST_F(Transitions, ZeroLatencySparesTheLookAheadOnlyFromTheStartOfTheFile) {
    body<Track>("Sad track").lookAhead = {100};
    body<Track>("Sad track").isZeroLatency = true;
    rule(SyncPoint::immediate);
    set(1000, "Mood", "Sad");
    const auto changesAt = [&] {
        run(2000);
        return timeline.voices.at(1).span.begin.index;
    };
    EXPECT_EQ(changesAt(), 1000);
    music.rules.back().syncTo = TransitionRule::SyncTo::sameTime;
    EXPECT_EQ(changesAt(), 1100);
    rule(SyncPoint::immediate);
    Clip& clip = body<Track>("Sad track").subTracks[0].clips[0];
    clip.begin = {500};
    clip.playAt = {-500};
    EXPECT_EQ(changesAt(), 1100);
}

TEST_F(Transitions, TheLastExitPositionIsThatOfThePlaylistsLastSegment) {
    rule(SyncPoint::immediate).syncTo = TransitionRule::SyncTo::lastExitPosition;
    music.rules.back().playPreEntry = false;
    set(1000, "Mood", "Fight");
    set(6500, "Mood", "Sad");
    set(7000, "Mood", "Fight");
    run(8000);
    EXPECT_EQ(order(), "ABCSadB");
    EXPECT_EQ(position(4, 7000), 300 + 1500);
}

TEST_F(Transitions, AStartInMidSegmentNeverSoundsThePreEntry) {
    rule(SyncPoint::beat).syncTo = TransitionRule::SyncTo::sameTime;
    music.rules.back().fadeIn = {{1000}, {-700}};
    set(7600, "Mood", "Fight");
    run(10'000);
    EXPECT_THAT(voices(), testing::Contains("B 8000-12000"));
}

TEST_F(Transitions, AStingersNextCueCountsTheEntryCue) {
    segment("s", "", 400);
    music.stingers = {{.trigger = 1, .segment = hashName("s"), .playAt = SyncPoint::cue}};
    set(0, "Mood", "Fight");
    at(100, triggerAction(1));
    run(5000);
    EXPECT_THAT(markers(Marker::Kind::stinger), ElementsAre("300 Stinger: s"));
}

TEST_F(Transitions, AnEffectOnMusicEndsWithItsClip) {
    score.effects[1] = {.type = EffectType::delay};
    node("A track").effects = {{1}, hashName("A track")};
    run(9000);
    EXPECT_EQ(fadeGain(0, 8699), 1);
    EXPECT_EQ(fadeGain(0, 8700), 0);
}

TEST_F(Transitions, AScenesSameTimeKeepsTheBarAndTheBeat) {
    node("Sad").clock = {{.tempo = 160}, hashName("Sad")};
    rule(SyncPoint::beat).syncTo = TransitionRule::SyncTo::sameTime;
    music.rules.back().keepsBeat = true;
    set(2400, "Mood", "Sad");
    run(3000);
    EXPECT_EQ(position(1, 2500), 1500 + 375);
}

TEST_F(Transitions, TheLastMatchingRuleWinsHoweverGeneral) {
    rule(SyncPoint::immediate).sources = {hashName("A")};
    rule(SyncPoint::bar).sources = {anyObject};
    rule(SyncPoint::beat).destinations = {hashName("C")};
    set(100, "Mood", "Fight");
    run(3000);
    EXPECT_THAT(transitions(), ElementsAre("2000 Transition: Calm > Fight"));
    EXPECT_EQ(timeline.joins.back().rule, 2U);
}

TEST_F(Transitions, SameTimeWrapsAtTheDestinationsLength) {
    rule(SyncPoint::immediate).syncTo = TransitionRule::SyncTo::sameTime;
    set(5000, "Mood", "Fight");
    run(8001);
    EXPECT_THAT(voices(), ElementsAre("A 0-5000", "B 5000-8000", "C 8000-12000"));
    EXPECT_EQ(position(1, 5000), 1300);
    EXPECT_THAT(markers(Marker::Kind::entry), ElementsAre("0 Entry: A", "8000 Entry: C"));
}

TEST_F(Transitions, ItCanEnterAtTheCueNamedLikeTheOneItLeftOn) {
    body<Segment>("A").customCues = {{"y", hashName("y"), {1000}}};
    body<Segment>("Sad").customCues = {{"x", hashName("x"), {500}}, {"y", hashName("y"), {2500}}};
    TransitionRule& matched = rule(SyncPoint::customCue);
    matched.syncTo = TransitionRule::SyncTo::randomCustomCue;
    matched.matchSourceCue = true;
    set(100, "Mood", "Sad");
    run(2000);
    EXPECT_EQ(position(1, 1000), 2500);
}

TEST_F(Transitions, ItCanResumeWhereItLeftOff) {
    rule(SyncPoint::immediate).syncTo = TransitionRule::SyncTo::lastExitPosition;
    set(1200, "Mood", "Sad");
    set(2000, "Mood", "Calm");
    run(3000);
    EXPECT_EQ(position(2, 2000), 1200);
}

TEST_F(Transitions, JumpsChooseThePlaylistItem) {
    set(1000, "Mood", "Fight");
    set(2000, "Mood", "Sad");
    set(3000, "Mood", "Fight");
    using JumpTo = TransitionRule::JumpTo;
    for (const auto& [jump, expected] : {std::pair{JumpTo::start, "ABSadB"},
                                         {JumpTo::item, "ACSadC"},
                                         {JumpTo::lastPlayed, "ABSadB"},
                                         {JumpTo::next, "ABSadC"}}) {
        rule(SyncPoint::immediate).jumpTo = jump;
        music.rules.back().jumpItem = hashName("C");
        run(4000);
        EXPECT_EQ(order(), expected);
    }
}

TEST_F(Transitions, ATransitionSegmentIsLeftOnlyAtItsExitCue) {
    segment("x", "", 1500, 100, 200);
    rule(SyncPoint::beat).bridge = {hashName("x")};
    music.rules.back().destinations = {hashName("Fight")};
    rule(SyncPoint::immediate).destinations = {hashName("Calm")};
    set(450, "Mood", "Fight");
    set(1200, "Mood", "Calm");
    run(4000);
    EXPECT_THAT(transitions(),
                ElementsAre("1000 Transition: Calm > Fight", "2500 Transition: Fight > Calm"));
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "x 900-2700", "B 2200-2500", "A 2500-11200"));
}

TEST_F(Transitions, OneThatIsNotAudibleYetIsTakenBack) {
    set(1000, "Mood", "Fight");
    set(2000, "Mood", "Calm");
    set(9000, "Mood", "Fight");
    set(15'700, "Mood", "Sad");
    run(17'000);
    EXPECT_THAT(transitions(), ElementsAre("16000 Transition: Calm > Sad"));
    EXPECT_EQ(order(), "AASad");
}

TEST_F(Transitions, OneThatIsAudibleFinishesAndOnlyTheNewestRequestFollows) {
    set(1000, "Mood", "Fight");
    set(7800, "Mood", "Calm");
    set(7900, "Mood", "Sad");
    run(13'000);
    EXPECT_THAT(transitions(),
                ElementsAre("8000 Transition: Calm > Fight", "12000 Transition: Fight > Sad"));
}

TEST_F(Transitions, FromSilenceEveryExitPointIsImmediate) {
    set(1000, "Mood", "Silence");
    set(9100, "Mood", "Fight");
    run(10'000);
    EXPECT_THAT(transitions(),
                ElementsAre("8000 Transition: Calm > Nothing", "9400 Transition: Nothing > Fight"));
}

TEST_F(Transitions, AStateSetJustAfterThePlayIsStillAStartingValue) {
    set(0, "Mood", "Fight");
    run(1000);
    EXPECT_THAT(markers(), ElementsAre("300 Entry: B"));
}

TEST_F(Transitions, TheSameTargetRestartsOnlyWithoutContinuePlay) {
    music.entries[2].target = hashName("Calm");
    rule(SyncPoint::bar);
    set(100, "Mood", "Sad");
    run(3000);
    EXPECT_EQ(order(), "A");
    music.continuePlay = false;
    run(3000);
    EXPECT_THAT(voices(), ElementsAre("A 0-2000", "A 2000-10700"));
}

TEST_F(Transitions, ANestedContainerUsesItsOwnRulesAndWaitsForItsParent) {
    musicSwitch("Fight", "Music", "Foe", {"B", "C"}).rules[0].exitAt = SyncPoint::bar;
    set(0, "Foe", "C");
    set(1000, "Mood", "Fight");
    set(7900, "Foe", "B");
    run(11'000);
    EXPECT_THAT(transitions(), ElementsAre("8000 Transition: Calm > C", "10000 Transition: C > B"));
}

TEST_F(Transitions, AGameParameterDrivesASwitchUnlessItIsSet) {
    parameter("Danger", 0);
    Group& mood = score.groups.begin()->second;
    mood.drivenBy = hashName("Danger");
    mood.steps = {{0, hashName("Sad")}, {50, hashName("Fight")}};
    rule(SyncPoint::bar);
    at(1000, setGameParameterAction(hashName("Danger"), 80));
    run(3000);
    EXPECT_THAT(transitions(), ElementsAre("2000 Transition: Calm > Fight"));
}

TEST(MusicSwitchEntries, TheFewestWildcardsWinThenTheEarlierExactArgument) {
    MusicSwitch container{.entries = {{{0, 0}, 10}, {{0, 2}, 11}, {{1, 0}, 12}, {{1, 3}, 13}}};
    EXPECT_EQ(matchEntries(container, {1, 3}).at(0)->target, 13U);
    EXPECT_EQ(matchEntries(container, {1, 2}).at(0)->target, 12U);
    EXPECT_EQ(matchEntries(container, {5, 2}).at(0)->target, 11U);
    EXPECT_EQ(matchEntries(container, {5, 5}).at(0)->target, 10U);
    container.weighted = true;
    container.entries[0].weight = 0;
    EXPECT_EQ(matchEntries(container, {1, 2}).size(), 2U);
    container.entries[1].weight = 100;
    EXPECT_THAT(matchEntries(container, {1, 2}), ElementsAre(&container.entries[1]));
}

TEST_F(Transitions, GroupsLeftUnsetTakeValuesThatSound) {
    finishScore(score);
    EXPECT_THAT(soundingValues(score, hashName("Music"), {}),
                ElementsAre(testing::Pair(music.arguments[0], hashName("Calm"))));
    EXPECT_THAT(
        soundingValues(score, hashName("Music"), {{music.arguments[0], hashName("Silence")}}),
        testing::IsEmpty());
}

TEST_F(Transitions, AStingerFitsItsPickupAndIsNotRepeatedTooSoon) {
    segment("s", "", 400, 200, 100);
    segment("t", "", 400);
    music.stingers = {{.trigger = 1, .segment = hashName("t")}};
    body<Playlist>("Calm").stingers = {{.trigger = 1,
                                        .segment = hashName("s"),
                                        .playAt = SyncPoint::beat,
                                        .dontPlayAgain = {1000},
                                        .mayUseNextSegment = false}};
    for (const int frame : {400, 2000, 2001, 7900}) {
        at(frame, triggerAction(1));
    }
    run(9000);
    EXPECT_THAT(markers(Marker::Kind::stinger), ElementsAre("1000 Stinger: s", "2500 Stinger: s"));
    EXPECT_EQ(voices()[1], "s 800-1500");
}

TEST_F(Transitions, ASwitchTrackCrossfadesInPlace) {
    Track& track = body<Track>("A track");
    track.type = Track::Type::switched;
    track.group = group("Layer", {"Low", "High"});
    track.subTracks[0].switchValue = track.defaultValue = hashName("Low");
    track.subTracks.push_back({.clips = {{.media = media("high", 8000), .end = {8000}}},
                               .switchValue = hashName("High")});
    track.rule = {.exitAt = SyncPoint::bar, .fadeOut = {{400}, {400}}, .fadeIn = {{400}}};
    set(100, "Layer", "High");
    set(2100, "Layer", "Low");
    set(2200, "Layer", "High");
    set(7000, "Layer", "Low");
    run(8001);
    EXPECT_THAT(voices(), ElementsAre("A 0-2400", "high 2000-8000", "A 8000-16700"));
    EXPECT_EQ(position(1, 2000), 2000);
    EXPECT_EQ(fadeGain(0, 2100) + fadeGain(1, 2100), 1);
}

} // namespace
} // namespace segue::test
