#include "app/checking/baseline.hpp"
#include "app/checking/checking.hpp"
#include "audio_files/tune.hpp"
#include "studio.hpp"

#include <gmock/gmock.h>

// Checks of one object, and the findings that come before a check ends.
namespace segue::test {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> idsNeedingWork(const CheckReport& report) {
    std::vector<std::string> ids;
    for (const Finding& finding : report.findings) {
        if (finding.needsWork()) {
            ids.push_back(finding.id());
        }
    }
    return ids;
}

class PartOfCheck : public testing::Test {
protected:
    void piece(const std::string& name, const Tune& tune) {
        studio.segment(name, tune.bounce(), tune.seconds());
        studio.node(name).clock.value.tempo = studio.node(name).ownClock.tempo = tune.bpm;
    }

    CheckReport checkOnly(const std::string& typed) const {
        return checkSource(studio.opened(), {.only = {typed}, .usesCache = false}, {})
            .reports.front();
    }

    /// Each finding of the whole must come again from the object that it names.
    void expectFoundInItsObject(std::string_view kind, const std::string& object) {
        const Finding whole = findingOf(studio.check(), kind);
        ASSERT_THAT(whole.object, testing::EndsWith(object));
        EXPECT_THAT(idsNeedingWork(checkOnly(object)), Contains(whole.id()));
    }

    Studio studio;
};

TEST_F(PartOfCheck, ASegmentIsHeardWhereItsPlaylistJoinsIt) {
    studio.segment("A", chord(1.9), 2);
    studio.segment("B", chord(2), 2);
    studio.segment("C", chord(2), 2);
    studio.playlist("Story", {"A", "B", "C"});
    expectFoundInItsObject("gap", "A");
    const CheckReport clean = checkOnly("C");
    EXPECT_THAT(idsNeedingWork(clean), IsEmpty());
    EXPECT_EQ(clean.coverage.judged, 2U);
    EXPECT_EQ(clean.coverage.found, 2U);
}

TEST_F(PartOfCheck, ATrackIsCheckedInItsSegment) {
    piece("Theme", {.hasDrums = false});
    studio.stem("Theme", "Drums", Tune{.hasNotes = false}.bounce());
    studio.playlist("Story", {"Theme"});
    studio.clips("Drums").front().playAt = {35};
    const Finding whole = findingOf(studio.check(), "late-stem");
    EXPECT_THAT(idsNeedingWork(checkOnly(whole.object)), Contains(whole.id()));
}

TEST_F(PartOfCheck, APlaylistIsWeighedAgainstItsSiblings) {
    for (const std::string name : {"Calm", "Tense", "Fight"}) {
        piece(name + "-A", {.bars = 2});
        studio.playlist(name, {name + "-A"});
    }
    studio.musicSwitch("Music", {"Calm", "Tense", "Fight"}).exitAt = SyncPoint::exitCue;
    studio.node("Tense").settings[Property::volume].slider.value = -12;
    expectFoundInItsObject("level", "Tense");
    // The container's own seams are no part of a playlist that is not at fault.
    const CheckReport clean = checkOnly("Calm");
    EXPECT_THAT(idsNeedingWork(clean), IsEmpty());
    EXPECT_THAT(clean.seams, Not(IsEmpty()));
    for (const JudgedSeam& judged : clean.seams) {
        EXPECT_NE(judged.seam.kind, Seam::Kind::transition) << judged.title;
    }
}

TEST_F(PartOfCheck, ProvisionalFindingsHaveTheirFinalIdsAndKnowTheBaseline) {
    studio.ring();
    piece("Theme", {.hasDrums = false});
    studio.stem("Theme", "Drums", Tune{.hasNotes = false}.bounce());
    studio.playlist("Song", {"Theme"});
    studio.clips("Drums").front().playAt = {35};
    const CheckReport plain = studio.check();
    const Finding& late = findingOf(plain, "late-stem");
    const Finding& click = findingOf(plain, "click");

    std::vector<CheckReport> told;
    CheckRequest request{.usesCache = false};
    request.provisional = [&](CheckReport soFar) { told.push_back(std::move(soFar)); };
    const auto source = studio.opened();
    EXPECT_EQ(idsNeedingWork(checkSource(source, request, {}).reports.front()),
              idsNeedingWork(plain));
    ASSERT_EQ(told.size(), 2U);
    EXPECT_EQ(told.front().coverage.judged, 0U);
    EXPECT_THAT(idsNeedingWork(told.front()), testing::ElementsAre(late.id()));
    EXPECT_FALSE(findingOf(told.front(), "late-stem").isCureVerified());
    EXPECT_EQ(told.back().coverage.judged, plain.coverage.judged);
    EXPECT_THAT(idsNeedingWork(told.back()), Contains(click.id()));

    request.baseline = studio.folder() / "known.json";
    Baseline::update(request.baseline,
                     [&](Baseline& baseline) { baseline.accept(click, source->place()); });
    checkSource(source, request, {});
    EXPECT_THAT(idsNeedingWork(told.back()), Not(Contains(click.id())));
    EXPECT_THAT(idsNeedingWork(told.back()), Contains(late.id()));
}

} // namespace
} // namespace segue::test
