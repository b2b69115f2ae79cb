#include "app/listening/other_joins.hpp"
#include "check/search/search.hpp"
#include "support/score_builder.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using testing::ElementsAre;

/// A playlist "P" of the segments A, B and C, of one second each.
class ListeningToAPlaylist : public testing::Test {
protected:
    ListeningToAPlaylist() {
        builder.playlist("P", "", {"A", "B", "C"});
        for (const char* name : {"A", "B", "C"}) {
            builder.segment(name, "P", 1000);
        }
    }

    PlaylistItem& root() { return builder.body<Playlist>("P").root; }

    Passage play(std::int64_t seconds) {
        const FramePos end{seconds * 1000 - 1};
        const Recipe recipe{.rate = {1000}, .inputs = {{{}, playAction(hashName("P"))}}};
        Diagnostics ignored;
        return passageOf(builder.score,
                         Plan{.timeline = playRecipe(builder.score, builder, ignored, recipe, end),
                              .range = {{}, end}});
    }

    /// The segments as they enter, with a bar at each loop.
    std::string rounds(std::int64_t seconds) {
        std::string text;
        for (const Mark& mark : play(seconds).marks) {
            if (mark.label.starts_with("Entry")) {
                text += std::string(mark.loopOf == "P" ? "|" : "") + mark.label.back();
            }
        }
        return text;
    }

    ScoreBuilder builder;
    const Target target{.type = ObjectType::playlist, .identity = {.id = hashName("P")}};
};

TEST_F(ListeningToAPlaylist, ALoopIsMarkedWhereASequenceGoesBack) {
    EXPECT_EQ(rounds(7), "ABC|ABC|A");
    root().children = {itemOf("A"),
                       {.id = 1, .loopCount = {2}, .children = {itemOf("B"), itemOf("C")}}};
    EXPECT_EQ(rounds(8), "ABC|BC|ABC");
    root().children = {itemOf("A"), itemOf("B", 0)};
    EXPECT_EQ(rounds(4), "AB|B|B");
}

TEST_F(ListeningToAPlaylist, ASegmentThatIsListedTwiceIsNoLoop) {
    root().loopCount = {1};
    root().children = {itemOf("A"), itemOf("B"), {.id = 1, .segment = hashName("A")}};
    EXPECT_EQ(rounds(5), "ABA");
}

TEST_F(ListeningToAPlaylist, AShuffleLoopsOnceAllHavePlayed) {
    root().mode = PlaylistItem::Mode::randomContinuous;
    root().shuffle = true;
    EXPECT_THAT(rounds(9), testing::MatchesRegex(R"(\w\w\w\|\w\w\w\|\w\w\w)"));
}

TEST_F(ListeningToAPlaylist, TheOtherJoinsAreThoseNotHeardAndEachCanBeFoundAgain) {
    std::vector<std::string> titles;
    for (const Seam& seam : otherJoins(builder.score, builder, target, play(2))) {
        const JudgedSeam found = findJoin(builder.score, builder, target, joinKeyOf(seam));
        EXPECT_EQ(found.seam.key, seam.key);
        titles.push_back(found.title);
    }
    EXPECT_THAT(titles, ElementsAre("B > C", "C > A"));
    EXPECT_THAT(otherJoins(builder.score, builder, target, play(4)), ElementsAre());
    const JoinKey backwards{hashName("P"), hashName("B"), hashName("A")};
    EXPECT_THROW(findJoin(builder.score, builder, target, backwards), Error);
}

} // namespace
} // namespace segue::test
