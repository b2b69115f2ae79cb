#include "app/listing.hpp"
#include "app/planning/live_session.hpp"
#include "app/planning/plan.hpp"
#include "app/planning/silence.hpp"
#include "app/script/fitting.hpp"
#include "sequencer/reach.hpp"
#include "support/score_builder.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

/// "Music" plays Boss unless Chapter is Field. Only then does it follow Action, to Calm or Fight.
class TwoLevelMusic : public ::testing::Test {
protected:
    TwoLevelMusic() {
        builder.musicSwitch("Music", "", "Chapter", {"Boss", "Field"});
        builder.musicSwitch("Field", "Music", "Action", {"Calm", "Fight"});
        builder.playlist("Boss", "Music", {"Boss A"});
        builder.segment("Boss A", "Boss", 1000);
        for (const std::string name : {"Calm", "Fight"}) {
            builder.playlist(name, "Field", {name + " A"});
            builder.segment(name + " A", name, 1000);
        }
        builder.group("Weather", {"Sun", "Rain"});
        builder.event("Play", {playAction(hashName("Music"))});
        builder.event("Alarm", {setGroupAction(action, hashName("Fight"))});
        for (MediaSource& media : builder.score.media) {
            media.content = ToneGenerator{};
        }
    }

    const Source& source() {
        if (!source_) {
            finishScore(builder.score);
            source_.emplace(builder.score, SourceKind::project);
        }
        return *source_;
    }
    Target target(std::string_view name) { return resolveTarget(source().names(), name, notes); }
    Plan plan(std::string_view name, Script script) {
        script.length = fromSeconds(8);
        return makePlan(source(), target(name), script);
    }
    static std::vector<std::string> transitionsOf(const Plan& plan) {
        std::vector<std::string> labels;
        for (const Marker& marker : plan.markers()) {
            if (marker.kind == Marker::Kind::transition) {
                labels.push_back(marker.detail);
            }
        }
        return labels;
    }
    std::string silenceOf(std::string_view name) {
        const Plan planned = plan(name, {});
        return reasonForSilence(source().score(), planned.timeline, planned.range,
                                source().media());
    }
    MediaSource& mediaOf(std::string_view name) {
        return *std::ranges::find(builder.score.media, name, &MediaSource::name);
    }

    ScoreBuilder builder;
    Diagnostics notes;
    const GroupRef action{GroupRef::Kind::switchGroup, hashName("Action")};
    const Cycle alternation{"Action", {"Calm", "Fight"}, {2500}};

private:
    std::optional<Source> source_;
};

TEST_F(TwoLevelMusic, ACycleIsHeardBecauseTheOtherGroupsAreSetForIt) {
    EXPECT_THAT(plan("Music", {}).assumed, ElementsAre(Change{"Chapter", "Boss"}));
    const Plan cycled = plan("Music", {.cycles = {alternation}});
    EXPECT_THAT(cycled.assumed, ElementsAre(Change{"Chapter", "Field"}));
    EXPECT_THAT(transitionsOf(cycled), ElementsAre("Calm > Fight", "Fight > Calm"));
}

TEST_F(TwoLevelMusic, SoIsAChangeByTimeByEventAndByGameParameter) {
    builder.parameter("Danger", 0);
    builder.score.groups[action].drivenBy = hashName("Danger");
    builder.score.groups[action].steps = {{0, hashName("Calm")}, {50, hashName("Fight")}};
    for (const Change& change : {Change{"Action", "Fight"}, {"Alarm"}, {"Danger", "80"}}) {
        EXPECT_THAT(transitionsOf(plan("Music", {.at = {{{2500}, change}}})),
                    ElementsAre("Calm > Fight"))
            << change.name;
    }
}

TEST_F(TwoLevelMusic, SoIsAChangeThatOnlyASwitchTrackFollows) {
    Track& track = builder.body<Track>("Fight A track");
    track.type = Track::Type::switched;
    track.group = {GroupRef::Kind::switchGroup, hashName("Weather")};
    track.subTracks.front().switchValue = hashName("Sun");
    EXPECT_THAT(
        plan("Music", {.cycles = {{"Weather", {"Sun", "Rain"}, {2500}}}}).assumed,
        ::testing::UnorderedElementsAre(Change{"Chapter", "Field"}, Change{"Action", "Fight"}));
}

TEST_F(TwoLevelMusic, WhereNothingMayBeAssumedAWarningSaysWhatToSet) {
    for (const char* name : {"Music", "Play"}) {
        const Plan stuck = plan(name, {.set = {{"Chapter", "Boss"}}, .cycles = {alternation}});
        EXPECT_THAT(transitionsOf(stuck), IsEmpty());
        ASSERT_THAT(stuck.diagnostics,
                    ElementsAre(Field(&Diagnostic::kind, DiagnosticKind::notHeard)));
        EXPECT_THAT(stuck.diagnostics.front().options, ElementsAre("set Chapter=Field"));
        EXPECT_THAT(
            plan(name, {.set = {{"Chapter", "Field"}}, .cycles = {alternation}}).diagnostics,
            IsEmpty());
    }
}

TEST_F(TwoLevelMusic, ASavedLiveSessionStartsAsItDidLive) {
    LiveSession session(source(), target("Music"), {}, {8000});
    std::vector<float> second(16'000);
    session.pull(second);
    session.post({"Action", "Fight"});
    session.pull(second);
    const Plan again = plan("Music", session.script());
    EXPECT_EQ(again.markers().front().label(), "Entry: Boss A");
    EXPECT_THAT(transitionsOf(again), IsEmpty());
}

TEST_F(TwoLevelMusic, TwoCyclesOfOneGroupAreRefusedHoweverTheyAreSpelt) {
    EXPECT_THROW(plan("Music", {.cycles = {alternation, {"switch:ACTION", {"Fight"}, {1000}}}}),
                 Error);
    EXPECT_NO_THROW(plan("Music", {.cycles = {alternation, {"Chapter", {"Field"}, {1000}}}}));
}

TEST_F(TwoLevelMusic, AScriptLosesWhatIsGoneAndWhatDrivesSomethingElse) {
    builder.parameter("Speed", 0);
    const Script whole{.set = {{"Chapter", "Field"}, {"volume:rain", "-6"}},
                       .at = {{{1000}, {"Action", "Renamed"}},
                              {{2000}, {"Alarm"}},
                              {{3000}, {"Weather", "Rain"}},
                              {{3000}, {"Speed", "5"}},
                              {{4000}, {"Gone"}}},
                       .cycles = {alternation},
                       .picks = {{"Boss", {"Boss A"}}, {"Calm", {"Calm Z"}}}};
    Script script = whole;
    const auto leftOut = fitScript(source().names(), std::vector{target("Music")}, script);
    EXPECT_EQ(script, (Script{.set = {whole.set[0]},
                              .at = {whole.at[1]},
                              .cycles = whole.cycles,
                              .picks = {whole.picks[0]}}));
    ASSERT_EQ(leftOut.size(), 6U);
    for (const auto& [change, reason] : leftOut) {
        EXPECT_EQ(reason.severity, change.name == "Weather" || change.name == "Speed"
                                       ? Severity::note
                                       : Severity::warning);
    }
    fitScript(source().names(), std::vector{target("Boss")}, script);
    EXPECT_THAT(script.cycles, IsEmpty());
}

TEST_F(TwoLevelMusic, WhatAnEventCuePlaysCountsAmongTheDrivers) {
    builder.event("Play Field", {playAction(hashName("Field"))});
    builder.body<Track>("Boss A track").subTracks.front().eventCues = {{hashName("Play Field")}};
    EXPECT_THAT(driversOf(source().score(), target("Boss")).groups, ElementsAre(action));
}

TEST_F(TwoLevelMusic, SilenceIsPutDownToWhatWouldHaveBeenHeard) {
    mediaOf("Boss A").content = MediaFile{"nowhere/Boss A.wav"};
    builder.add(
        "Quiet", "Boss A",
        Track{.subTracks = {{.clips = {{.media = builder.media("Q", 1000), .end = {1000}}}}}});
    mediaOf("Q").content = ToneGenerator{};
    builder.node("Quiet").settings[Property::volume].slider.value = -200;
    mediaOf("Calm A").content = AbsentMedia{{Severity::warning, DiagnosticKind::notRendered, "no"}};
    builder.node("Fight").settings[Property::volume].slider.value = -200;

    EXPECT_EQ(silenceOf("Boss"), "Boss A is missing");
    EXPECT_EQ(silenceOf("Calm"), "Calm A is not rendered");
    EXPECT_THAT(silenceOf("Fight"), ::testing::HasSubstr("turns it all the way down"));
    EXPECT_THAT(silenceOf("Play"), ::testing::HasSubstr("nothing plays"));
    const auto isMuted = Field(&Diagnostic::kind, DiagnosticKind::muted);
    EXPECT_THAT(plan("Fight", {}).diagnostics, Contains(isMuted));
    EXPECT_THAT(plan("Boss", {}).diagnostics, ::testing::Not(Contains(isMuted)));
}

} // namespace
} // namespace segue::test
